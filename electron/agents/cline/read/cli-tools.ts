// The Cline CLI's tool calls and results. One call can run several commands or read several files.
import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import { asObject, asString, isObject, type JsonObject, parseObject } from '../../../base/json.ts';
import { clip } from '../../kit/rows.ts';
import { commandFacts } from '../../kit/command-facts.ts';
import type { RowPlace } from '../../kit/blocks.ts';
import type { Conversation } from '../../kit/conversation.ts';
import type { ToolNames } from '../../kit/tool-calls.ts';
import { toolRow } from '../../kit/tool-row.ts';
import { commandsIn } from '../commands.ts';

const TOOLS: ToolNames = {
  command: ['run_commands'],
  edit: ['editor', 'apply_patch'],
  read: ['read_files', 'search_codebase'],
};
/** For each other tool that takes a list: the list's names, and what one plain item of it is. */
const LISTS = new Map([
  ['read_files', { names: ['files', 'file_paths', 'paths'], item: 'path' }],
  ['search_codebase', { names: ['queries'], item: 'query' }],
]);

const stepId = (callId: unknown, step: number): string => `${asString(callId) ?? ''}#${step}`;

function stepsOf(tool: string, input: unknown): JsonObject[] {
  if (tool === 'run_commands') return commandsIn(input).map((command) => ({ command }));
  const list = LISTS.get(tool);
  if (!list) return [typeof input === 'string' ? { input } : asObject(input)];
  const items = list.names.map((name) => asObject(input)[name]).find(Boolean) ?? input;
  return [items].flat().map((item) => (isObject(item) ? item : { [list.item]: item }));
}

export function addCalls(
  timeline: Conversation,
  block: JsonObject,
  { id, at }: RowPlace,
  cwd: string | null,
): void {
  const tool = asString(block.name) ?? 'tool';
  stepsOf(tool, block.input).forEach((args, step) => {
    timeline.add(toolRow(TOOLS, tool, args, { id: `${id}.${step}`, at, cwd }), stepId(block.id, step));
  });
}

function resultOf(content: unknown, isError: boolean): Partial<ActionRow> & { outcome: Outcome } {
  const result = typeof content === 'string' ? (parseObject(content) ?? {}) : asObject(content);
  const error = asString(result.error) ?? '';
  const told = asString(result.result) || error || asString(result.text);
  const output = told ?? ('success' in result ? '' : (asString(content) ?? JSON.stringify(content ?? null)));
  const failed = isError || result.success === false;
  const stopped = /\b(was aborted|(cancelled|rejected|denied) by (the )?user)\b/i.test(error);
  return {
    outcome: !failed ? 'ok' : stopped ? 'interrupted' : 'failed',
    ...(output && { output: clip(output) }),
  };
}

/** Returns whether the person stopped the call. */
export function addResults(timeline: Conversation, block: JsonObject, at: number | null): boolean {
  const contents: unknown[] = [block.content].flat();
  let stopped = false;
  for (let step = 0; ; step++) {
    const callId = stepId(block.tool_use_id, step);
    const call = timeline.openCall(callId);
    if (!call) return stopped;
    // A call that failed as a whole has one result for all its steps.
    const result = resultOf(contents[step] ?? contents[0], block.is_error === true);
    // A hook may have rewritten the command: the result names the one that ran.
    const ran = call.action === 'command' && asString(asObject(contents[step]).query);
    const shortened = ran && call.command && ran.includes('truncated') && ran.length < call.command.length;
    timeline.updateCall(
      callId,
      ran && !shortened ? { ...result, ...commandFacts(ran, timeline.cwd) } : result,
    );
    if (call.tool === 'ask_question' && result.outcome === 'ok') {
      const question = asString(parseObject(call.input ?? '')?.question);
      timeline.addAnswers({ id: call.id, at }, [{ text: result.output, to: question }]);
    }
    stopped ||= result.outcome === 'interrupted';
  }
}
