// A Continue session file, as the CLI and the IDE extension write it.
import { createHash } from 'node:crypto';
import type { Ending, Outcome, Transcript } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { clip } from '../../kit/rows.ts';
import { type RowPlace, textIn } from '../../kit/blocks.ts';
import { Conversation, dataUrlImages } from '../../kit/conversation.ts';
import { localPath } from '../../kit/files/editors.ts';
import { checklistPlan } from '../../kit/markdown-forms.ts';
import { hunksOf, type ToolNames } from '../../kit/tool-calls.ts';
import { toolRow } from '../../kit/tool-row.ts';
import { countUsage } from './usage.ts';

const TOOLS: ToolNames = {
  command: ['Bash', 'run_terminal_command'],
  edit: [
    'Write',
    'Edit',
    'MultiEdit',
    'create_new_file',
    'edit_existing_file',
    'single_find_and_replace',
    'multi_edit',
  ],
  read: ['Read', 'List', 'Search', 'read_file', 'read_file_range', 'ls', 'grep_search', 'file_glob_search'],
};
const OUTCOMES = new Map<unknown, Outcome>([
  ['done', 'ok'],
  ['errored', 'failed'],
  ['canceled', 'interrupted'],
]);
/** How the turn stands when a call in this state is its last word. */
const ENDINGS = new Map<unknown, Ending>([
  ['generated', 'waiting'],
  ['canceled', 'stopped'],
]);
const ANSWERED = /^User [^:"\n]{1,40}: "([^]*)"$/;
const TIMED_OUT = /\n\[Command timed out after [\d.]+ seconds of no output\]$/;
const PLACEHOLDER_TITLES = ['Untitled Session', 'New Session'];

function addCall(timeline: Conversation, state: JsonObject, place: RowPlace, cwd: string | null): void {
  const called = asObject(asObject(state.toolCall).function);
  const tool = (asString(called.name) ?? 'tool').replace(/^builtin_/, '');
  const args = parseObject(asString(called.arguments) ?? '') ?? asObject(state.parsedArgs);
  const results = asObjects(state.output);
  const output = results.flatMap((result) => asString(result.content) ?? []).join('\n');
  const row = toolRow(TOOLS, tool, args, { ...place, cwd });
  row.outcome = OUTCOMES.get(state.status) ?? 'running';
  // The extension calls a failed command done, and says the rest in its result.
  if (results.some(({ status }) => asString(status)?.startsWith('Command failed'))) row.outcome = 'failed';
  // So does the CLI with one that it killed for its silence.
  if (tool === 'Bash' && TIMED_OUT.test(output)) row.outcome = 'failed';
  if (output) row.output = clip(output);
  const applied = row.action === 'edit' && row.outcome === 'ok' && hunksOf(output);
  timeline.add(applied ? { ...row, diff: applied } : row);
  if (tool === 'AskQuestion')
    timeline.addAnswers(place, [{ text: ANSWERED.exec(output)?.[1], to: asString(args.question) }]);
  timeline.ending = ENDINGS.get(state.status) ?? timeline.ending;
  if (tool === 'Checklist' && row.outcome === 'ok')
    timeline.plan = checklistPlan(asString(args.checklist) ?? '');
}

function addItem(timeline: Conversation, item: JsonObject, id: string, cwd: string | null): void {
  const message = asObject(item.message);
  const text = textIn(message.content);
  const summary = asString(item.conversationSummary);
  const place = (suffix = ''): RowPlace => ({ id: id + suffix, at: null });
  if (message.role === 'user') {
    timeline.closeCalls('interrupted');
    timeline.prompt(
      place(),
      text,
      dataUrlImages(asObjects(message.content).map((part) => asObject(part.imageUrl).url)),
    );
  } else if (message.role === 'thinking') timeline.say('thinking', place(), text);
  else if (message.role === 'assistant') {
    const calls = asObjects(item.toolCallStates ?? [item.toolCallState]);
    timeline.say('thinking', place('.thinking'), asString(asObject(item.reasoning).text));
    // The CLI's summary is an item of its own; the extension hangs it on the last reply.
    if (text !== summary) timeline.say('assistant', place(), text);
    timeline.ending = text.trim() && !calls.length ? 'completed' : 'open';
    calls.forEach((state, index) => addCall(timeline, state, place(`.${index}`), cwd));
    timeline.model = asString(asObject(message.usage).model) ?? timeline.model;
  } else if (message.role !== 'tool' && message.role !== 'system') timeline.skip('damaged');
  if (summary) timeline.compacted(place('.summary'), summary);
}

export function transcriptOf(session: JsonObject, fileId: string): Transcript | null {
  if (!Array.isArray(session.history)) return null;
  const timeline = new Conversation();
  const cwd = localPath(session.workspaceDirectory);
  const first = asObject(session.history[0]);
  const replacedBy =
    asObject(first.message).role === 'assistant' ? asString(first.conversationSummary) : undefined;
  // Items have only positions, and those start again when a summary replaces the history.
  const era = replacedBy ? `${createHash('sha256').update(replacedBy).digest('hex').slice(0, 6)}-` : '';
  timeline.model = asString(session.chatModelTitle) ?? null;
  timeline.each(session.history, (item, index) => addItem(timeline, item, `${era}${index}`, cwd));
  countUsage(timeline, session, replacedBy !== undefined);
  const title = asString(session.title)?.trim();
  return timeline.transcript({
    nativeId: asString(session.sessionId) || fileId,
    parentId: null,
    cwd,
    title: title && !PLACEHOLDER_TITLES.includes(title) ? title : null,
  });
}
