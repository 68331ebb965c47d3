// The neutral session: what every agent's files are read into.

export { AGENT_IDS, type AgentId } from './agents.ts';

export const STATUSES = [
  'idle',
  'running',
  'waiting',
  'compacting',
  'completed',
  'failed',
  'limited',
  'stopped',
  'interrupted',
] as const;
export type Status = (typeof STATUSES)[number];

export interface Image {
  mimeType: string;
  /** Base64. */
  data: string;
}

interface RowBase {
  /** From the agent's own entry id; unique in its session and stable between reads. */
  id: string;
  /** Epoch milliseconds, where the agent records them. */
  at: number | null;
}

/** What the person typed, and nothing that the agent added in their name. */
export interface UserRow extends RowBase {
  kind: 'user';
  text: string;
  images?: Image[];
  /** The question, plan or request that these words reply to, where the agent recorded it as structure. */
  answers?: string;
  /** It joined a running turn, where the agent records that. */
  midTurn?: boolean;
  /** The agent dropped it from what the model sees, because its turn failed or was stopped. */
  takenBack?: boolean;
}

export interface TextRow extends RowBase {
  kind: 'assistant' | 'thinking' | 'system' | 'error';
  text: string;
  /** On an assistant row that holds a plan: what the person has said to it. */
  plan?: 'proposed' | 'approved' | 'rejected';
  /** Only where the agent itself marks a reply as its turn's final answer. */
  final?: boolean;
}

export type ActionKind = 'command' | 'edit' | 'read' | 'other';
export type Outcome = 'ok' | 'failed' | 'interrupted' | 'running';

export interface ActionRow extends RowBase {
  kind: 'action';
  action: ActionKind;
  /** The agent's own name for the tool. */
  tool: string;
  outcome: Outcome;
  command?: string;
  /** Where a command ran, when that is not the session's folder. */
  cwd?: string;
  /** The session's folder, on a command that may write files: `filesChanged` resolves them from it. */
  sessionCwd?: string | null;
  /** Absolute. */
  path?: string;
  /** Every file of an edit that touches several; `path` is the first. */
  paths?: string[];
  /** The arguments as text, for tools that `command` and `path` do not describe. */
  input?: string;
  output?: string;
  /** Lines that start with `+`, `-`, a space or `@@`. */
  diff?: string;
  images?: Image[];
  /** A shell command that the person ran; `private` when the model does not see it. */
  byPerson?: 'shared' | 'private';
}

export interface CompactionRow extends RowBase {
  kind: 'compaction';
  tokensBefore: number | null;
  tokensAfter: number | null;
  summary: string | null;
  /** How many of the last prompts before it the model still sees word for word. */
  keptPrompts?: number;
}

export type Row = UserRow | TextRow | ActionRow | CompactionRow;

export interface Usage {
  /** Excludes cached tokens. */
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** One model response. Its context is the sum of the four counts. */
export interface UsageSample extends Usage {
  at: number | null;
  /** The response's own id: the same wherever a fork, a resume or a subagent's file repeats it. */
  id?: string;
  model?: string;
  /** US dollars, where the agent records them. */
  cost?: number;
  /** The part of `cacheWrite` that is kept for an hour, and costs more. */
  longCacheWrite?: number;
  /** Spent outside the conversation, as by an advisor, or over many responses: it is no context size. */
  aside?: boolean;
}

/** How much of the account's plan was used, as the agent last heard. Times are epoch milliseconds. */
export interface Quota {
  at: number;
  windows: { usedPercent: number; windowMinutes: number | null; resetsAt: number | null }[];
}

export interface PlanStep {
  text: string;
  status: 'pending' | 'active' | 'done';
}

/** How the last turn stands in the file. `open` is running, awaiting approval or killed: files cannot tell. */
export type Ending = 'empty' | 'open' | 'waiting' | 'completed' | 'failed' | 'limited' | 'stopped';

export interface EarlierBranch {
  /** The branch's last entry. */
  id: string;
  /** Its last prompt. */
  text: string;
  at: number | null;
  /** Prompts on it that the active branch lacks. */
  prompts: number;
}

/** What a reader knows beyond the rows, for an agent that we can drive. Ids are the agent's entry ids. */
export interface DrivingFacts {
  leaf: string | null;
  /** The last entry that was part of a turn, and its time. */
  turnEntry: string | null;
  turnEntryAt: number | null;
  /** The last turn was started from our queue, so no other program is running it. */
  turnIsOurs: boolean;
  /** Our queue items that are in the file, on any branch, with the entry that each became. */
  receipts: Readonly<Record<string, string>>;
  /** Row ids of the tool calls without a result, by call id. */
  openCalls: Readonly<Record<string, string>>;
  /** The time that the last reply also carried while it streamed. */
  lastReplyAt: number;
  /** The ids under which the latest replies streamed, where their rows have others. */
  replyIds?: readonly string[];
  /** Newest first. */
  branches: readonly EarlierBranch[];
  /** The leaf to return to while nothing has been sent since a rewind. */
  rewoundFrom: string | null;
  /** How often another program left the branch, and how often its turn was put after ours instead. */
  forks: number;
  joins: number;
  /** Entries whose parent here is not the one that the file names. */
  parents: Readonly<Record<string, string>>;
  model: { provider: string; id: string } | null;
  thinkingLevel: string | null;
  /** Null after a compaction, until the next reply. */
  contextTokens: number | null;
}

export interface Transcript {
  nativeId: string;
  /** The parent's `nativeId`, for a subagent. A fork is no subagent. */
  parentId: string | null;
  cwd: string | null;
  /** Only a name that the agent stored. */
  title: string | null;
  model: string | null;
  /** The active branch, across compactions. Rows are immutable, and one that did not change keeps its identity. */
  rows: readonly Row[];
  plan: readonly PlanStep[];
  usage: Usage;
  /** They add up to `usage`. */
  samples: readonly UsageSample[];
  /** US dollars, where the agent records them. */
  cost: number | null;
  ending: Ending;
  limitResetsAt: number | null;
  /** The time of the last record. */
  updatedAt: number | null;
  skippedRecords: number;
  quota?: Quota;
  /** Records that the reader neither understood nor knowingly ignores, counted by kind. */
  unknownKinds?: Record<string, number>;
  driving?: DrivingFacts;
}

export function isOpen(ending: Ending): ending is 'open' | 'waiting' {
  return ending === 'open' || ending === 'waiting';
}

/** A limit counts. */
export function isFailure(outcome: Ending | Status | undefined): boolean {
  return outcome === 'failed' || outcome === 'limited';
}
