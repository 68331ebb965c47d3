// Turns one record of a Pi session file into rows and facts.
import type { ActionKind, ActionRow, Ending, Image, Row, Usage } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { compactionRow, textIn } from '../../kit/blocks.ts';
import {
  absolutePath,
  clip,
  isLimitMessage,
  keptImageData,
  keptOutput,
  replacementDiff,
} from '../../kit/rows.ts';
import { hunksOfNumbered } from './numbered-diff.ts';
import { commandFacts } from '../../kit/command-facts.ts';
import { kindsIn } from '../../kit/unknown-kinds.ts';
import { BRANCH_MARK, RECEIPT_FIELD, REWIND_MARK } from './marks.ts';

const TOOL_KINDS = new Map<string, ActionKind>([
  ['bash', 'command'],
  ['powershell', 'command'],
  ['edit', 'edit'],
  ['write', 'edit'],
  ['read', 'read'],
  ['grep', 'read'],
  ['find', 'read'],
  ['ls', 'read'],
]);
const ENDINGS = new Map<unknown, Ending>([
  ['stop', 'completed'],
  ['length', 'completed'],
  ['aborted', 'stopped'],
  ['error', 'failed'],
]);
const EXPANDED_SKILL = /<skill name="([^"]+)" location="[^"]+">\n[^]*?\n<\/skill>(?:\n+|$)/g;
/** Pi's own bookkeeping, and what the log reads for itself. */
const isIgnored = kindsIn('context_edit label session_info usage');

export interface EntryPlace {
  id: string;
  at: number | null;
  cwd: string | null;
}

export interface EntryFacts {
  rows: Row[];
  /** `input` is anything sent to the agent; `shell` is the person's own command. */
  role?: 'input' | 'reply' | 'shell';
  /** The item of our queue that this input was, or null for anyone else's. */
  receipt?: string | null;
  /** Row ids by tool call id. */
  calls?: Map<string, string>;
  result?: { callId: string; patch: Partial<ActionRow> };
  ending?: Ending;
  model?: { provider: string; id: string };
  thinkingLevel?: string;
  /** Null after a compaction, until the next reply. */
  contextTokens?: number | null;
  /** Present on our own markers; names the leaf that a rewind left. */
  moved?: { left: string | null };
  /** The kind of an entry that we neither understand nor knowingly ignore, for `UnknownKinds.add`. */
  unknown?: unknown[];
}

function imagesOf(content: unknown): { images?: Image[] } {
  const images = asObjects(content)
    .filter((block) => block.type === 'image')
    .map((block) => ({
      mimeType: asString(block.mimeType) ?? '',
      data: keptImageData(asString(block.data) ?? ''),
    }));
  return images.length ? { images } : {};
}

export function usageOf(usage: JsonObject): Usage {
  const count = (name: string): number => asNumber(usage[name]) ?? 0;
  return {
    input: count('input'),
    output: count('output'),
    cacheRead: count('cacheRead'),
    cacheWrite: count('cacheWrite'),
  };
}

function systemRow({ id, at }: EntryPlace, text: string): Row[] {
  return text.trim() ? [{ kind: 'system', id, at, text }] : [];
}

/** Pi and its extensions put a skill's whole text in place of its command. */
function withoutSkillBodies(sent: string): string {
  return sent.startsWith('<skill name="') ? sent.replace(EXPANDED_SKILL, '/skill:$1 ').trim() : sent;
}

function userFacts(message: JsonObject, place: EntryPlace): EntryFacts {
  const receipt = asObject(message[RECEIPT_FIELD]);
  const sent = textIn(message.content);
  const text = asString(receipt.typed) ?? withoutSkillBodies(sent);
  const attached = imagesOf(message.content);
  const typed: Row[] =
    text.trim() || attached.images ? [{ kind: 'user', id: place.id, at: place.at, text, ...attached }] : [];
  return {
    role: 'input',
    ending: 'open',
    receipt: asString(receipt.id) ?? null,
    rows: receipt.automatic ? systemRow(place, text) : typed,
  };
}

export function toolCallRow(call: JsonObject, { id, at, cwd }: EntryPlace): ActionRow {
  const tool = asString(call.name) ?? 'tool';
  const action = TOOL_KINDS.get(tool) ?? 'other';
  const args = asObject(call.arguments);
  const path = asString(args.path);
  const row: ActionRow = { kind: 'action', id, at, action, tool, outcome: 'running' };
  if (action === 'command') Object.assign(row, commandFacts(asString(args.command) ?? '', cwd));
  else if (action !== 'other' && path) row.path = absolutePath(cwd, path);
  if (tool === 'write') row.diff = replacementDiff('', asString(args.content) ?? '');
  if (action === 'read' && typeof args.pattern === 'string') row.input = args.pattern;
  if (action === 'other' && Object.keys(args).length) row.input = clip(JSON.stringify(args));
  return row;
}

export function replyFacts(message: JsonObject, place: EntryPlace): EntryFacts {
  const { id, at } = place;
  const rows: Row[] = [];
  const calls = new Map<string, string>();
  asObjects(message.content).forEach((block, index) => {
    // The first text keeps the entry's own id.
    const first = block.type === 'text' && !rows.some((row) => row.id === id);
    const rowId = first ? id : `${id}.${index}`;
    const text = asString(block.text) ?? asString(block.thinking) ?? '';
    if (block.type === 'toolCall') {
      rows.push(toolCallRow(block, { ...place, id: rowId }));
      calls.set(asString(block.id) ?? rowId, rowId);
    } else if (text.trim()) {
      rows.push({ kind: block.type === 'thinking' ? 'thinking' : 'assistant', id: rowId, at, text });
    }
  });

  const facts: EntryFacts = { role: 'reply', rows, calls, ending: ENDINGS.get(message.stopReason) ?? 'open' };
  if (facts.ending === 'completed' && calls.size) facts.ending = 'open';
  if (facts.ending === 'failed') {
    const text = asString(message.errorMessage) || 'The model returned an error.';
    rows.push({ kind: 'error', id: `${id}.error`, at, text });
    if (isLimitMessage(text)) facts.ending = 'limited';
  }
  const { input, output, cacheRead, cacheWrite } = usageOf(asObject(message.usage));
  if (input + cacheRead + cacheWrite > 0) facts.contextTokens = input + output + cacheRead + cacheWrite;
  if (typeof message.model === 'string')
    facts.model = { provider: asString(message.provider) ?? '', id: message.model };
  return facts;
}

function resultFacts(message: JsonObject): EntryFacts {
  const output = textIn(message.content);
  const aborted = /(Command|Operation) aborted\s*$/.test(output.slice(-40));
  const outcome = message.isError !== true ? 'ok' : aborted ? 'interrupted' : 'failed';
  const diff = asString(asObject(message.details).diff);
  const patch: Partial<ActionRow> = {
    outcome,
    output: keptOutput(output, outcome),
    ...imagesOf(message.content),
    ...(diff && { diff: clip(hunksOfNumbered(diff)) }),
  };
  return { rows: [], ending: 'open', result: { callId: asString(message.toolCallId) ?? '', patch } };
}

function shellFacts(message: JsonObject, { id, at }: EntryPlace): EntryFacts {
  const row: ActionRow = {
    kind: 'action',
    id,
    at,
    action: 'command',
    tool: 'bash',
    command: asString(message.command) ?? '',
    output: clip(asString(message.output) ?? ''),
    outcome: message.cancelled ? 'interrupted' : message.exitCode === 0 ? 'ok' : 'failed',
    byPerson: message.excludeFromContext ? 'private' : 'shared',
  };
  return { role: 'shell', rows: [row] };
}

function extensionMessageFacts(message: JsonObject, place: EntryPlace): EntryFacts {
  return { rows: message.display ? systemRow(place, textIn(message.content)) : [] };
}

function messageFacts(message: JsonObject, place: EntryPlace): EntryFacts {
  switch (message.role) {
    case 'user':
      return userFacts(message, place);
    case 'assistant':
      return replyFacts(message, place);
    case 'toolResult':
      return resultFacts(message);
    case 'bashExecution':
      return shellFacts(message, place);
    case 'custom':
    case 'hookMessage':
      return extensionMessageFacts(message, place);
    default:
      return { rows: [], ...(message.role !== 'system' && { unknown: ['message', message.role] }) };
  }
}

export function entryFacts(record: JsonObject, place: EntryPlace): EntryFacts {
  switch (record.type) {
    case 'message':
      return messageFacts(asObject(record.message), place);
    case 'custom_message':
      return extensionMessageFacts(record, place);
    case 'branch_summary':
      return { rows: systemRow(place, asString(record.summary) ?? '') };
    case 'compaction': {
      const facts = { tokensBefore: asNumber(record.tokensBefore), summary: asString(record.summary) };
      return { rows: [compactionRow(place, facts)], contextTokens: null };
    }
    case 'model_change':
      return {
        rows: [],
        model: { provider: asString(record.provider) ?? '', id: asString(record.modelId) ?? '' },
      };
    case 'thinking_level_change':
      return { rows: [], thinkingLevel: asString(record.thinkingLevel) };
    case 'custom':
      if (record.customType !== REWIND_MARK && record.customType !== BRANCH_MARK) return { rows: [] };
      return { rows: [], moved: { left: asString(asObject(record.data).left) ?? null } };
    default:
      return { rows: [], ...(!isIgnored(record.type) && { unknown: [record.type] }) };
  }
}
