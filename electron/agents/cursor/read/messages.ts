// Model messages, as both the CLI's store and the transcripts hold them.
import type { Outcome } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { clip } from '../../kit/rows.ts';
import { type RowPlace, tagged, textIn } from '../../kit/blocks.ts';
import { contentBlocks, Conversation } from '../../kit/conversation.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import { toolRow } from '../../kit/tool-row.ts';
import { answersInText, questionAnswers } from './questions.ts';
import { TOOLS } from './tools.ts';

const SENT_AT = /<timestamp>\w+, ([^<(]{1,40}) \(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)<\/timestamp>/;

/** Cursor wraps the prompt in context of its own, and sends some context with no prompt at all. */
function typedIn(text: string): string {
  const query = tagged(text, 'user_query');
  if (query !== undefined) return query.trim();
  return /^\s*<[a-z]+(_[a-z]+)+[ >]/.test(text) ? '' : text.trim();
}

function sentAt(text: string): number | null {
  const [, local, sign = '+', hours = '0', minutes = '00'] = SENT_AT.exec(text) ?? [];
  return local ? asTime(`${local} GMT${sign}${hours.padStart(2, '0')}${minutes}`) : null;
}

function outcomeOf(result: string, verdict: JsonObject): Outcome {
  const output = asObject(verdict.output);
  if (output.rejected) return 'interrupted';
  return verdict.isError ||
    output.isError ||
    output.failure ||
    output.error ||
    /^Exit code: -?[1-9]/.test(result)
    ? 'failed'
    : 'ok';
}

export class MessageLog implements RecordSink {
  readonly timeline: Conversation;
  /** Absolute paths that calls named, from which the working folder may follow. */
  readonly namedPaths = new Set<string>();
  /** Cursor itself has said how the last turn ended. */
  turnEnded = false;
  /** From the context that opens a stored chat. */
  statedFolder: string | null = null;
  private count = 0;
  /** By call id. */
  private readonly questions = new Map<unknown, { place: RowPlace; asked: unknown }>();
  private readonly todos = new Map<unknown, JsonObject>();

  /** Without saved results, a call counts as done once the model goes on. */
  constructor(
    isSubagent: boolean,
    private readonly savesResults: boolean,
  ) {
    this.timeline = new Conversation(isSubagent);
  }

  add(record: JsonObject): void {
    if (record.type === 'turn_ended') {
      this.endTurn(record);
      return;
    }
    if (record.role !== 'user' && record.role !== 'assistant' && record.role !== 'tool') {
      if (record.role !== 'system') this.timeline.unknown.add(record.type ?? record.role);
      return;
    }
    const id = `message-${this.count++}`;
    const blocks = contentBlocks(record.content ?? asObject(record.message).content);
    const marks = asObject(asObject(record.providerOptions).cursor);
    const text = textIn(blocks);
    this.turnEnded = false;
    if (record.role === 'user' && text.startsWith('<user_info>'))
      this.statedFolder ??= /^Workspace Path: (.+)$/m.exec(text)?.[1] ?? null;
    if (marks.isSummary) {
      this.timeline.compacted({ id, at: null }, text.replace(/^\[Previous conversation summary\]:\s*/, ''));
    } else if (record.role === 'user') this.prompt({ id, at: sentAt(text) }, typedIn(text));
    else if (record.role === 'assistant') this.reply(id, blocks);
    else for (const block of blocks) this.result(block, asObject(marks.highLevelToolCallResult));
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.timeline.skip(reason);
  }

  private prompt(place: RowPlace, typed: string): void {
    if (typed) this.timeline.closeCalls(this.savesResults ? 'interrupted' : 'ok');
    this.timeline.prompt(place, typed);
  }

  private reply(id: string, blocks: JsonObject[]): void {
    const { timeline } = this;
    if (!this.savesResults) timeline.closeCalls('ok');
    blocks.forEach((block, index) => {
      const place = { id: `${id}.${index}`, at: null };
      const text = asString(block.text) ?? asString(block.thinking);
      if (block.type === 'tool_use' || block.type === 'tool-call') this.call(place, block);
      else if (block.type !== 'text') timeline.say('thinking', place, text);
      else timeline.say('assistant', place, text?.replace(/^\[REDACTED\]$/gm, '').trim());
    });
    timeline.ending = timeline.lastRow?.kind === 'assistant' ? 'completed' : 'open';
  }

  private call(place: RowPlace, block: JsonObject): void {
    const tool = asString(block.name) ?? asString(block.toolName) ?? 'tool';
    const input = block.input ?? block.args;
    const args = typeof input === 'string' ? { input } : asObject(input);
    const row = toolRow(TOOLS, tool, args, { ...place, cwd: null });
    if (tool === 'CreatePlan') this.timeline.addPlan(place, asString(args.plan));
    if (tool === 'AskQuestion') this.questions.set(block.toolCallId, { place, asked: args.questions });
    this.timeline.add(row, asString(block.toolCallId));
    for (const path of [row.path, args.working_directory, args.target_directory])
      if (typeof path === 'string') this.namedPaths.add(path);
    if (tool !== 'TodoWrite') return;
    if (!args.merge) this.todos.clear();
    for (const todo of asObjects(args.todos)) {
      const key = todo.id ?? todo.content;
      this.todos.set(key, { ...this.todos.get(key), ...todo });
    }
    this.timeline.plan = planSteps([...this.todos.values()], 'content');
  }

  private result(block: JsonObject, verdict: JsonObject): void {
    const result = asString(block.result) ?? (block.result ? JSON.stringify(block.result) : '');
    const patch = { outcome: outcomeOf(result, verdict), ...(result && { output: clip(result) }) };
    this.timeline.updateCall(asString(block.toolCallId) ?? '', patch);
    const question = this.questions.get(block.toolCallId);
    if (question)
      this.timeline.addAnswers(question.place, questionAnswers(question.asked, answersInText(result)));
  }

  private endTurn({ status, error }: JsonObject): void {
    const { timeline } = this;
    const cause = asString(error) ?? '';
    this.turnEnded = true;
    timeline.closeCalls(status === 'success' ? 'ok' : 'interrupted');
    if (status === 'success') timeline.ending = 'completed';
    else if (status !== 'error' || /^User aborted/i.test(cause)) timeline.ending = 'stopped';
    else timeline.fail({ id: `message-${this.count}.error`, at: null }, cause);
  }
}
