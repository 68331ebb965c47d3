// Turns one OpenCode message and its parts into rows and facts.
import type { ActionRow, Ending, Image, Outcome, Row, Usage } from '../../../api/model/session.ts';
import { asNumber, asObject, asString, asTime, type JsonObject } from '../../../base/json.ts';
import { clip, isLimitMessage } from '../../kit/rows.ts';
import { dataUrlImages } from '../../kit/conversation.ts';
import type { Lost } from '../../kit/files/foreign-database.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { hunksOf, type ToolNames } from '../../kit/tool-calls.ts';
import { toolRow } from '../../kit/tool-row.ts';
import { tokenCount } from '../../kit/usage-ledger.ts';
import { type Answer, answerRows, answersInOrder, requestOf } from '../../kit/answers.ts';
import { kindsIn } from '../../kit/unknown-kinds.ts';

const TOOLS: ToolNames = {
  command: ['bash', 'shell'],
  edit: ['edit', 'multiedit', 'write', 'patch', 'apply_patch'],
  read: ['read', 'grep', 'glob', 'list'],
};
const OWN_SHELL_NOTE = 'The following tool was executed by the user';
const STOPPED_BY_PERSON =
  /^(Error: )?(Tool execution aborted|The user (rejected permission|dismissed|has specified a rule))/;
const REFUSED = /^(?:Error: )?The user rejected permission [\w ]+ with the following feedback: ([^]+)/;
const isKnownPart = kindsIn(
  'text reasoning tool file subtask agent compaction patch retry snapshot step-start step-finish',
);

export interface StoredPart {
  id: string;
  record: JsonObject | Lost;
}

/** Something that a message shows, and the part that it came from. */
type Shown = { partId: string } & ({ row: Row } | { typed: string; images: Image[] });

export interface Message {
  id: string;
  role: unknown;
  at: number | null;
  endedAt: number | null;
  cwd: string | null;
  shown: Shown[];
  lost: Lost[];
  /** The types of the parts that we do not know. */
  unknownParts: unknown[];
  /** The reply that follows is a command that the person ran. */
  announcesOwnShell: boolean;
  /** Who asks here for a compaction. The agent goes on after one of its own. */
  compactedBy?: 'agent' | 'person';
  /** Present on the reply that sums up a compaction. */
  summary?: string;
  model?: string;
  usage: Usage;
  cost: unknown;
  ending: Ending;
  error?: { text: string; resetsAt: number | null };
}

function outcomeOf(state: JsonObject): Outcome {
  const metadata = asObject(state.metadata);
  if (state.status === 'error')
    return metadata.interrupted || STOPPED_BY_PERSON.test(asString(state.error) ?? '')
      ? 'interrupted'
      : 'failed';
  if (state.status !== 'completed') return 'running';
  if (typeof metadata.exit === 'number') return metadata.exit === 0 ? 'ok' : 'failed';
  if (asString(state.output)?.slice(-200).includes('User aborted the command')) return 'interrupted';
  // A command that timed out has no exit code.
  return metadata.exit === null ? 'failed' : 'ok';
}

function actionOf(id: string, part: JsonObject, { at, cwd }: Message): ActionRow {
  const state = asObject(part.state);
  const metadata = asObject(state.metadata);
  const tool = asString(part.tool) ?? 'tool';
  const startedAt = asTime(asObject(state.time).start) ?? at;
  const row = toolRow(TOOLS, tool, asObject(state.input), { id, at: startedAt, cwd });
  const output = asString(state.output) ?? asString(state.error) ?? asString(metadata.output);
  const diff = row.paths ? '' : hunksOf(asString(metadata.diff) ?? '');
  return {
    ...row,
    outcome: outcomeOf(state),
    ...(output && { output: clip(output) }),
    ...(diff && { diff }),
  };
}

function answersTo(call: ActionRow, { input, metadata, error }: JsonObject): Answer[] {
  const { answers } = asObject(metadata);
  if (call.tool === 'question' && Array.isArray(answers))
    return answersInOrder(asObject(input).questions, (index) => answers[index]);
  return [{ text: REFUSED.exec(asString(error) ?? '')?.[1], to: requestOf(call) }];
}

function usageOf(tokens: JsonObject): Usage {
  const cache = asObject(tokens.cache);
  const [input, output] = [tokenCount(tokens.input), tokenCount(tokens.output)];
  const [cacheRead, cacheWrite] = [tokenCount(cache.read), tokenCount(cache.write)];
  // Earlier versions count reasoning inside `output`, and their total, if any, shows it.
  const reasoningApart = tokenCount(tokens.total) > input + output + cacheRead + cacheWrite;
  return {
    input,
    output: output + (reasoningApart ? tokenCount(tokens.reasoning) : 0),
    cacheRead,
    cacheWrite,
  };
}

function resetTime(headers: JsonObject, failedAt: number | null): number | null {
  const retryAfter = asString(headers['retry-after']) ?? '';
  if (!/^[\d.]+$/.test(retryAfter)) return asTime(retryAfter);
  return failedAt === null ? null : asTime(failedAt + Number(retryAfter) * 1000);
}

function readEnding(message: Message, info: JsonObject): void {
  const error = asObject(info.error);
  const data = asObject(error.data);
  const actions = message.shown.flatMap((item) =>
    'row' in item && item.row.kind === 'action' ? item.row : [],
  );
  if (error.name === 'MessageAbortedError') message.ending = 'stopped';
  else if (typeof error.name === 'string') {
    const text = asString(data.message) || error.name;
    message.ending = isLimitMessage(text, data.statusCode === 429) ? 'limited' : 'failed';
    message.error = {
      text,
      resetsAt:
        resetTime(asObject(data.responseHeaders), message.endedAt) ?? resetTimeIn(text, message.endedAt),
    };
  } else if (message.endedAt === null) {
    const asks = actions.some(({ tool, outcome }) => tool === 'question' && outcome === 'running');
    if (asks) message.ending = 'waiting';
  } else if (actions.some(({ outcome }) => outcome === 'interrupted')) message.ending = 'stopped';
  else if (info.finish !== 'tool-calls' && (info.finish || message.shown.length))
    message.ending = 'completed';
}

function readPrompt(message: Message, parts: [string, JsonObject][]): void {
  const own = parts.filter(([, part]) => !part.synthetic);
  const typed = own
    .flatMap(([, part]) => {
      if (part.type === 'subtask' && typeof part.command === 'string') return `/${part.command}`;
      return (part.type === 'text' && !part.ignored && asString(part.text)) || [];
    })
    .join('\n');
  message.shown.push({
    partId: own[0]?.[0] ?? '',
    typed,
    images: dataUrlImages(own.map(([, part]) => part.url)),
  });
  message.announcesOwnShell = parts.some(([, part]) => part.synthetic && part.text === OWN_SHELL_NOTE);
  const [, compaction] = parts.find(([, part]) => part.type === 'compaction') ?? [];
  if (compaction) message.compactedBy = compaction.auto === true ? 'agent' : 'person';
}

function readReply(message: Message, info: JsonObject, parts: [string, JsonObject][]): void {
  for (const [id, part] of parts) {
    const text = asString(part.text) ?? '';
    if (part.type === 'tool') {
      const [call, state] = [actionOf(id, part, message), asObject(part.state)];
      const place = { id, at: asTime(asObject(state.time).end) ?? call.at };
      for (const row of [call, ...answerRows(place, answersTo(call, state))])
        message.shown.push({ partId: id, row });
    } else if ((part.type === 'text' || part.type === 'reasoning') && text.trim() && !part.synthetic) {
      const at = asTime(asObject(part.time).start) ?? message.at;
      const kind = part.type === 'text' ? 'assistant' : 'thinking';
      message.shown.push({ partId: id, row: { kind, id, at, text } });
    }
  }
  readEnding(message, info);
  message.model = asString(info.modelID);
  if (info.summary !== true) return;
  message.summary = message.shown
    .flatMap((item) => ('row' in item && item.row.kind === 'assistant' ? item.row.text : []))
    .join('\n');
  message.shown = [];
}

export function readMessage(id: string, record: JsonObject | Lost, stored: StoredPart[]): Message {
  const info = asObject(record);
  const time = asObject(info.time);
  const parts = stored.map((part): [string, JsonObject] => [part.id, asObject(part.record)]);
  const message: Message = {
    id,
    role: info.role,
    at: asTime(time.created),
    endedAt: asTime(time.completed),
    cwd: asString(asObject(info.path).cwd) ?? null,
    shown: [],
    lost: [record, ...stored.map((part) => part.record)].filter((one) => typeof one === 'string'),
    unknownParts: parts
      .map(([, { type }]) => type)
      .filter((type) => type !== undefined && !isKnownPart(type)),
    announcesOwnShell: false,
    usage: usageOf(asObject(info.tokens)),
    cost: asNumber(info.cost),
    ending: 'open',
  };
  // A prompt's own record can outgrow the limit with its turn's diffs; only replies have steps.
  if (typeof record === 'string')
    message.role = parts.some(([, part]) => part.type === 'step-start') ? 'assistant' : 'user';
  if (message.role === 'user') readPrompt(message, parts);
  else if (message.role === 'assistant') readReply(message, info, parts);
  return message;
}
