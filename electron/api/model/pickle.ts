// What windows and the CLI know of a Pickle.
import type { Phrase } from '../language.ts';
import type { Curation } from './handoff.ts';
import type { ActionKind, AgentId, Outcome, PlanStep, Row, Status, Usage } from './session.ts';

/** What an agent can do when we drive it. */
export interface Capabilities {
  steer: boolean;
  images: boolean;
  shell: boolean;
  compact: boolean;
  rewind: boolean;
  /** A branch that a rewind left can be returned to. */
  branches: boolean;
  duplicate: boolean;
}

/** Sent to every window. */
export interface PickleSummary {
  id: string;
  agent: AgentId;
  nativeId: string;
  title: string;
  cwd: string;
  /** Null until the agent has written it. */
  file: string | null;
  updatedAt: string;
  archived: boolean;
  actionCount: number;
  status: Status;
  /** ISO. When its running turn was asked for, or else when it came to this status. */
  since: string;
  /** What its running tool call is about. */
  doing: string | null;
  /** The person has put its failure or limit aside. */
  dismissed: boolean;
  /** The main folder of its repository, or else `cwd`. */
  project: string;
  /** The person's own group for it. */
  group: string | null;
  /** `main` is Picky. */
  role: 'pickle' | 'main';
  /** Null for a session that we cannot drive. */
  capabilities: Capabilities | null;
  /** The sessions that it went on from, oldest first. */
  earlier: { agent: AgentId; nativeId: string }[];
  /** The first that waits for the person. */
  question: Pick<Question, 'id' | 'kind'> | null;
  /** We run its agent; otherwise it is only watched. */
  driven: boolean;
  /** A watched one stays in the dock when it has finished. */
  kept: boolean;
  /** Another session has written one of its files, and the person has not dismissed that. */
  conflict: boolean;
  /** The session whose handoff this one was started from. */
  continuedFrom: { id: string; agent: AgentId } | null;
  /** The Pickle whose rewind left it in the archive, and with which it is deleted. */
  copyOf: string | null;
  /** Another program is in the middle of a turn. */
  elsewhere: boolean;
  /** We created the file, so deleting the Pickle moves it to the trash. */
  ownsFile: boolean;
  position: number;
  unread: boolean;
  preview: string;
  queued: number;
  queuePaused: boolean;
  notify: boolean;
  report: boolean;
}

export type SendMode = 'steer' | 'followUp';
export type PauseReason = 'stopped' | 'rewound' | 'interrupted' | 'failed';

export interface QueueItem {
  id: string;
  text: string;
  mode: SendMode;
  /** Ids of stored images. */
  images: string[];
  /** A paused item waits for Resume; later messages pass it. */
  paused: PauseReason | null;
  /** Sent by the app, not typed. */
  automatic: boolean;
}

export interface DraftContent {
  text: string;
  images: string[];
}

export interface DraftInsert extends DraftContent {
  /** Takes an earlier insert out again, unless it has been edited. */
  withdrawn?: boolean;
}

export interface Draft extends DraftContent {
  /** What the host has put into the composer since it started, oldest first. */
  inserts: DraftInsert[];
}

export interface Question {
  id: string;
  /** A `permission` asks to run a tool, and a `plan` to carry out `message`. */
  kind: 'select' | 'confirm' | 'input' | 'editor' | 'permission' | 'plan';
  title: string;
  message?: string;
  /** For a `permission` or a `plan`, the agent's own ways to allow it beyond this once. */
  options?: string[];
  /** What each option of a `select` means. */
  descriptions?: string[];
  /** A `select` that takes several options, or the person's own words. */
  multiple?: boolean;
  takesText?: boolean;
  /** What is typed is masked, and kept nowhere. */
  secret?: boolean;
  /** An `input` that takes nothing else, unless it is `optional` and left empty. */
  number?: { whole: boolean; optional: boolean };
  /** One of several whose answers reach the agent together, after the last. `isRecorded`: its file will show them. */
  form?: { id: string; isLast: boolean; isRecorded: boolean };
  /** Exactly what would be run or changed. */
  command?: string;
  diff?: string;
  /** The file of `diff`, which tells its language. */
  path?: string;
  placeholder?: string;
  prefill?: string;
}

export interface Answer {
  /** True allows once or confirms, false refuses, null cancels. Anything else is options or words. */
  value: string | string[] | boolean | null;
  /** For the agent, with a refusal. */
  reason?: string;
}

/** One of an agent's ways of working, such as planning first. */
export interface Mode {
  id: string;
  name: string;
}

export interface Problem {
  kind: 'no-model' | 'login' | 'untrusted' | 'folder-gone' | 'file-gone' | 'crashed' | 'chore' | 'other';
  phrase: Phrase;
  /** It cut a turn short, as opposed to keeping one from starting. */
  midTurn?: boolean;
}

export interface ModelChoice {
  provider: string;
  id: string;
}

export interface Model extends ModelChoice {
  name: string;
  contextWindow: number;
}

export interface SlashCommand {
  name: string;
  description: string;
}

export interface RetryNotice {
  attempt: number;
  maxAttempts: number;
  cause: string;
}

export interface EditConflict {
  path: string;
  otherId: string;
  otherTitle: string;
}

/** What the person has pinned to a Pickle. It outlives compaction, and leads every brief. */
export type Pinned = Pick<Curation, 'facts' | 'goal' | 'decisions'>;

/** Sent only to the card that shows the Pickle. */
export interface CardState {
  /** The agent has been given the `sending` one. A steer can be taken back from it; one that is `underWay` cannot. */
  queue: (QueueItem & { sending: boolean; underWay: boolean })[];
  draft: Draft;
  pinned: Pinned;
  questions: Question[];
  problem: Problem | null;
  retrying: RetryNotice | null;
  /** The last turn did not reach its end, so there is something to retry. */
  unfinished: boolean;
  /** The folder has settings of its own for the agent, and nobody has said whether to load them. */
  asksTrust: boolean;
  model: Model | null;
  thinkingLevel: string | null;
  thinkingLevels: string[];
  mode: string | null;
  modes: Mode[];
  contextTokens: number | null;
  cost: number | null;
  gitBranch: string | null;
  /** Status lines and widgets of the agent's extensions. */
  extensionLines: string[];
  conflicts: EditConflict[];
  limitResetsAt: number | null;
  /** When the person asked for a turn that hit a limit to be retried. */
  resumeAt: number | null;
  filesRestored: boolean;
}

export interface RewindPoint {
  id: string;
  text: string;
  at: number | null;
}

export interface RowPage {
  from: number;
  rows: Row[];
}

/** What `pickle show` adds to a session. */
export interface SessionDetail {
  messages: { id: string; role: 'user' | 'assistant' | 'system' | 'error'; text: string }[];
  actions: {
    index: number;
    rowId: string;
    tool: string;
    kind: ActionKind;
    command?: string;
    path?: string;
    outcome: Outcome;
    curation: string | null;
  }[];
  filesChanged: string[];
  plan: readonly PlanStep[];
  model: string | null;
  cost: number | null;
  compactions: { tokensBefore: number | null; tokensAfter: number | null; summary: string | null }[];
  usage: Usage;
  queue: { id: string; text: string }[];
  queuePaused: boolean;
  draft: string;
  questions: Question[];
  /** Oldest first. */
  segments: { agent: AgentId; nativeId: string; file: string | null }[];
  skippedRecords: number;
}
