// Turns one Gemini message into rows and facts.
import type { ActionRow, Ending, Outcome, PlanStep, Row, Usage } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { absolutePath, clip, isLimitMessage } from '../../kit/rows.ts';
import { asTyped } from '../../acp/messages.ts';
import { compactionRow, imageOf, tagged, textsIn, userRow, withoutLeading } from '../../kit/blocks.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { type CallPlace, callRow, hunksOf, type ToolNames } from '../../kit/tool-calls.ts';
import { tokenCount, withoutCached } from '../../kit/usage-ledger.ts';
import { type Answer, answerRows, answersInOrder, planRequest } from '../../kit/answers.ts';

const TOOLS: ToolNames = {
  command: ['run_shell_command'],
  edit: ['write_file', 'replace'],
  read: ['read_file', 'read_many_files', 'list_directory', 'glob', 'grep_search', 'search_file_content'],
};
const OUTCOMES = new Map<unknown, Outcome>([
  ['success', 'ok'],
  ['error', 'failed'],
  ['cancelled', 'interrupted'],
]);
/** The verdict follows the command's own output, which could say anything. */
const FAILED_EXIT =
  /\nExit Code: -?[1-9]\d*(\n(Signal|Background PIDs|Process Group PGID): .*)*(\n<\/untrusted_context>)?\s*$/;
const REFUSED = /^Tool execution (blocked|(for .{1,80} )?denied by policy)/;
const STEERING = /^User (?:steering update|hints):\n<user_input>\n([^]*)\n<\/user_input>/;
const OWN_COMMAND =
  /^I ran the following shell command:\n```sh\n([^]*?)\n```\n\nThis produced the following result:\n```\n([^]*)\n```$/;
const NUDGE = /^(System: Please continue\.$|Background execution update:\n)/;
const PLAN_SENT_BACK = /^Plan rejected\. User feedback: ([^]*)\n\nThe plan is stored at: /;
/** Gemini writes these in the model's name, to keep the two sides taking turns. */
const STAND_INS = [
  '[The previous response was interrupted before it completed.]',
  'Binary content received. Proceeding with analysis.',
];
const REFERENCED_FILES = '\n--- Content from referenced files ---';

export interface Message {
  role: 'prompt' | 'reply' | 'compaction' | 'other';
  rows: Row[];
  /** A prompt's or reply's words. */
  text?: string;
  ending?: Ending;
  limitResetsAt?: number | null;
  model?: string;
  plan?: PlanStep[];
}

export function usageOf(recorded: unknown): Usage {
  const tokens = asObject(recorded);
  return withoutCached({
    input: tokenCount(tokens.input) + tokenCount(tokens.tool),
    output: tokenCount(tokens.output) + tokenCount(tokens.thoughts),
    cacheRead: tokenCount(tokens.cached),
    cacheWrite: 0,
  });
}

function spokenText(content: unknown): string {
  return textsIn(Array.isArray(content) ? asObjects(content).filter((part) => !part.thought) : content).join(
    '',
  );
}

function userMessage(record: JsonObject, { id, at }: CallPlace, isSubagent: boolean): Message {
  const parts = asObjects(record.content);
  const sent = spokenText(record.displayContent ?? record.content);
  const summary = /^\s*<(state_snapshot|scratchpad)>/.test(sent) ? tagged(sent, 'state_snapshot') : undefined;
  if (summary !== undefined)
    return { role: 'compaction', rows: [compactionRow({ id, at }, { summary: summary.trim() })] };
  const isResult = parts.some((part) => part.functionResponse) || sent.startsWith('[Function Response: ');
  // Words typed mid-turn are sent along with the next tool results.
  const steering = STEERING.exec(sent)?.[1];
  if ((isResult && !steering) || NUDGE.test(sent)) return { role: 'other', rows: [] };
  const [, command, output = ''] = OWN_COMMAND.exec(sent) ?? [];
  if (command) {
    const row = callRow(TOOLS, 'run_shell_command', { command }, { id, at, cwd: null });
    return { role: 'other', rows: [{ ...row, outcome: 'ok', output: clip(output), byPerson: 'shared' }] };
  }

  const [text = ''] = withoutLeading(steering ?? sent, ['session_context', 'hook_context'])
    .replace(/\n*<hook_context>[^<]*<\/hook_context>$/, '')
    .split(REFERENCED_FILES, 1);
  const images = parts.flatMap(({ inlineData }) =>
    imageOf(asObject(inlineData).mimeType, asObject(inlineData).data),
  );
  const row = userRow({ id, at }, text, images);
  if (!row) return { role: 'other', rows: [] };
  return {
    role: 'prompt',
    text,
    ending: 'open',
    rows: [isSubagent ? { kind: 'system', id, at, text } : asTyped(row)],
  };
}

function outputOf(call: JsonObject): string {
  const response = asObject(asObject(asObjects(call.result)[0]?.functionResponse).response);
  return asString(response.output ?? response.error ?? call.resultDisplay) ?? '';
}

function answersTo(call: JsonObject): Answer[] {
  if (call.name !== 'ask_user' && call.name !== 'exit_plan_mode') return [];
  const output = tagged(outputOf(call), 'untrusted_context')?.trim() ?? outputOf(call);
  if (call.name === 'exit_plan_mode')
    return [{ text: PLAN_SENT_BACK.exec(output)?.[1], to: planRequest(undefined) }];
  const given = asObject(parseObject(output)?.answers);
  return answersInOrder(asObject(call.args).questions, (index) => given[index]);
}

function actionRow(call: JsonObject, place: CallPlace): ActionRow {
  const row = callRow(TOOLS, call.name, call.args, place);
  const output = outputOf(call);
  const { filePath, fileDiff } = asObject(call.resultDisplay);
  row.outcome = OUTCOMES.get(call.status) ?? 'running';
  if (row.action === 'command' && row.outcome === 'ok') {
    if (FAILED_EXIT.test(output.slice(-1000))) row.outcome = 'failed';
    if (/^(<untrusted_context>\n)?Command was cancelled by user/.test(output)) row.outcome = 'interrupted';
  }
  if (row.outcome === 'failed' && REFUSED.test(output)) row.outcome = 'interrupted';
  if (output) row.output = clip(tagged(output, 'untrusted_context')?.trim() ?? output);
  if (typeof filePath === 'string') row.path = absolutePath(place.cwd, filePath);
  if (typeof fileDiff === 'string') row.diff = hunksOf(fileDiff);
  return row;
}

function replyEnding(text: string, calls: JsonObject[]): Ending {
  if (!calls.length) return text.trim() ? 'completed' : 'open';
  if (calls.every(({ status }) => status === 'cancelled')) return 'stopped';
  if (calls.some(({ status }) => status === 'awaiting_approval')) return 'waiting';
  return calls.some(({ name, status }) => name === 'complete_task' && status === 'success')
    ? 'completed'
    : 'open';
}

function replyMessage(record: JsonObject, place: CallPlace): Message {
  const { id, at } = place;
  const text = spokenText(record.content);
  const calls = asObjects(record.toolCalls);
  if (STAND_INS.includes(text) && !calls.length) return { role: 'other', rows: [] };
  const thinking = asObjects(record.thoughts)
    .map(({ subject, description }) => [asString(subject), asString(description)].filter(Boolean).join('\n'))
    .join('\n\n');
  const rows: Row[] = [];
  if (thinking.trim()) rows.push({ kind: 'thinking', id: `${id}.thinking`, at, text: thinking });
  if (text.trim()) rows.push({ kind: 'assistant', id, at, text });
  calls.forEach((call, index) => {
    const own = { ...place, id: `${id}.${index}` };
    rows.push(actionRow(call, own), ...answerRows(own, answersTo(call)));
  });
  const todos = calls.findLast(({ name, status }) => name === 'write_todos' && status === 'success');
  const plan = todos && planSteps(asObject(todos.args).todos, 'description');
  return { role: 'reply', rows, text, ending: replyEnding(text, calls), model: asString(record.model), plan };
}

export function messageOf(record: JsonObject, place: CallPlace, isSubagent: boolean): Message {
  if (record.type === 'user') return userMessage(record, place, isSubagent);
  if (record.type === 'gemini') return replyMessage(record, place);
  const { id, at } = place;
  const text = spokenText(record.content);
  if (!text.trim()) return { role: 'other', rows: [] };
  if (record.type === 'error' && text.startsWith('[API Error')) {
    const ending = isLimitMessage(text) ? 'limited' : 'failed';
    return {
      role: 'other',
      rows: [{ kind: 'error', id, at, text }],
      ending,
      limitResetsAt: resetTimeIn(text, at),
    };
  }
  // Other errors come from slash commands and extensions, and say nothing about the turn.
  const row: Row = { kind: record.type === 'error' ? 'error' : 'system', id, at, text };
  return { role: 'other', rows: [row], ...(text === 'Request cancelled.' && { ending: 'stopped' }) };
}
