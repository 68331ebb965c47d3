// The seam between Pickles and the agents that they drive. Queues, drafts, alerts and snapshots are written above it.
import { type Phrase, Refusal } from '../api/language.ts';
import type {
  Capabilities,
  Model,
  ModelChoice,
  Question,
  RetryNotice,
  SendMode,
  SlashCommand,
} from '../api/model/pickle.ts';
import type { ActionRow, Image, Row, Transcript } from '../api/model/session.ts';
import type { Places } from './places.ts';
import type { SessionAddress, SessionSource } from './source.ts';

/** The agent's process has ended. Calls that were waiting on it reject with this. */
export class RunExit extends Refusal {}

export type RunEvent =
  | { type: 'turn_started' }
  /** Retries and automatic compaction included. */
  | { type: 'turn_ended'; aborted: boolean }
  | { type: 'retrying'; notice: RetryNotice }
  /** All of one reply so far. It is shown until `hasWritten` finds it in the file. */
  | { type: 'reply'; id: string; rows: Row[]; finished: boolean; error?: string }
  /** The file has grown, or is about to. */
  | { type: 'wrote' }
  /** Where it can, the agent holds the tool until `proceed`, so that the files are saved first. */
  | { type: 'tool_starting'; call: ActionRow; proceed?: () => void }
  | { type: 'tool_ended'; callId: string; proceed?: () => void }
  /** All of a tool's output so far. A shell command of the person's has its queue item's id. */
  | { type: 'tool_output'; callId: string; output: string }
  | { type: 'compaction_started' }
  | { type: 'compaction_ended'; compacted: boolean; tokensAfter?: number }
  | { type: 'question'; question: Question }
  | { type: 'question_closed'; id: string }
  | { type: 'asks_trust' }
  | { type: 'status_lines'; key: string; lines: string[] }
  | { type: 'notice'; kind: 'system' | 'error'; phrase: Phrase }
  | { type: 'draft_text'; text: string }
  | { type: 'exit'; exit: RunExit };

export interface RunRequest {
  cwd: string;
  places: Places;
  role: 'pickle' | 'main';
  /** Null for a run that keeps no session. A new session has no transcript, and may be given another id. */
  session: { nativeId: string; file: string | null; transcript: Transcript | null } | null;
  /** Chosen earlier, for a session that does not remember them. */
  model: ModelChoice | null;
  thinkingLevel: string | null;
  /** See `RunOption`. */
  standingNote: string;
  /** Called in the order of the agent's output, before any later answer resolves. */
  onEvent: (event: RunEvent) => void;
}

export interface RunStatus {
  isInTurn: boolean;
  /** The agent may have moved to another session. Its file need not exist yet. */
  session: { nativeId: string; file: string } | null;
  /** Null without a login. */
  model: Model | null;
  thinkingLevel: string | null;
  thinkingLevels: string[];
}

/** A queue item on its way. */
export interface Prompt {
  id: string;
  text: string;
  images: Image[];
  mode: SendMode;
  automatic: boolean;
  shell?: { command: string; hidden: boolean };
}

/** `queued` waits inside a running turn; `handled` was a command that leaves no receipt; `ran` was a shell command. */
export type Disposition = 'started' | 'queued' | 'handled' | 'ran';

export type RunOption =
  | { name: 'model'; value: ModelChoice }
  | { name: 'thinkingLevel'; value: string }
  /** What the model must be told whatever a compaction's summary says. */
  | { name: 'standingNote'; value: string };

/** Only those in the runner's capabilities. */
export type Operation =
  /** Resolves when compaction has begun, or later. */
  | { name: 'compact'; instructions?: string }
  | { name: 'rewind'; messageId: string }
  | { name: 'switchBranch'; branchId: string }
  | { name: 'retry' }
  | { name: 'trust'; trusted: boolean };

/** One live process of an agent, on one session. */
export interface Run {
  readonly pid: number | null;
  /** Nothing but `close` is called before this resolves. */
  readonly ready: Promise<void>;
  readonly slashCommands: readonly SlashCommand[];
  /** Also a barrier: whatever was announced before it resolves is in the file by then. */
  status(): Promise<RunStatus>;
  /** False when another program has written what this process does not know. */
  knows(transcript: Transcript): Promise<boolean>;
  hasWritten(replyId: string, transcript: Transcript): boolean;
  /** Whether the text acts at once and leaves no receipt, so that it must never be sent twice. */
  isCommand(text: string): boolean;
  /** The step before `prompt`, after which the prompt may still be withheld. False asks for a new run first. */
  prepare(prompt: Prompt): Promise<boolean>;
  /** A command resolves only when it is done. */
  prompt(prompt: Prompt): Promise<Disposition>;
  /** Takes back a prompt that was `queued`. False when it is too late. */
  recall(): Promise<boolean>;
  /** Stops the turn, its commands and any compaction, and drops what is queued. */
  cancel(): Promise<void>;
  /** Null cancels. */
  answer(question: Question, value: string | boolean | null): void;
  models(): Promise<Model[]>;
  setOption(option: RunOption): Promise<void>;
  perform(operation: Operation): Promise<void>;
  /** Resolves once the process has gone. */
  close(): Promise<void>;
}

export interface Runner {
  capabilities: Capabilities;
  start(request: RunRequest): Run;
  /** Null until the session is on the disk. */
  sourceOf(session: SessionAddress, places: Places): SessionSource | null;
  /** Copies every whole entry into a new session in `cwd`. */
  copy(session: SessionAddress, cwd: string, places: Places): Promise<{ nativeId: string; file: string }>;
  /** Resolves once the process that a dead host left has stopped writing. The pid may be another's by now. */
  outlast(pid: number): Promise<void>;
  isLoginFailure(error: string): boolean;
  /** For the person's terminal. `files` change when they log in. */
  terminal: {
    program(dataFolder: string): string;
    loginArguments: string[];
    loginFiles(places: Places): string[];
  };
}
