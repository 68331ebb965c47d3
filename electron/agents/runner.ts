// The seam between Pickles and the agents that they drive. Queues, drafts, alerts and snapshots are written above it.
import { type Phrase, Refusal } from '../api/language.ts';
import type {
  Answer,
  Capabilities,
  Mode,
  Model,
  ModelChoice,
  Question,
  RetryNotice,
  SendMode,
  SlashCommand,
} from '../api/model/pickle.ts';
import type { ActionRow, EarlierBranch, Image, Row, Transcript } from '../api/model/session.ts';
import type { Places } from './places.ts';
import type { SessionAddress, SessionSource } from './source.ts';

/** In the environment of every agent that we drive, and so of its hooks and commands: its Pickle's id. */
export const PICKLE_VARIABLE = 'PICKLE_HUD_PICKLE';

/** The agent's process has ended. Calls that were waiting on it reject with this. */
export class RunExit extends Refusal {}

/** The agent cannot take that message. Its run is as good as before. */
export class UnfitMessage extends Refusal {}

/** The agent would run the folder's own code as it starts, so it starts only with `RunRequest.trusted`. */
export class UntrustedFolder extends Refusal {}

export type RunEvent =
  | { type: 'turn_started' }
  /** Retries and automatic compaction included. `error` counts only if the file does not show the failure. */
  | { type: 'turn_ended'; aborted: boolean; error?: string }
  /** Null once the model answers again. */
  | { type: 'retrying'; notice: RetryNotice | null }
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
  /** That call does nothing until that open question is closed, or it has output. Saying so again changes nothing. */
  | { type: 'tool_waiting'; callId: string; questionId: string }
  | { type: 'question_closed'; id: string }
  | { type: 'asks_trust' }
  /** The run should be replaced once it has nothing in hand. */
  | { type: 'outdated' }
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
  /** Chosen earlier. A model with no provider is a name that the person typed: refuse one that is unknown. */
  model: ModelChoice | null;
  thinkingLevel: string | null;
  mode: string | null;
  modeBeneath?: string;
  /** The person's answer to `asks_trust` or `UntrustedFolder`, for an agent that has no place to keep it. */
  trusted: boolean | null;
  trustedAt?: number;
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
  mode?: string | null;
  /** For a mode that leaves the permissions of an earlier one in force. */
  modeBeneath?: string;
  modes?: Mode[];
}

/** A queue item on its way. */
export interface Prompt {
  id: string;
  /** With any preface of ours; see kit/preface.ts. */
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
  | { name: 'thinkingLevel' | 'mode'; value: string }
  /** What the model must be told whatever a compaction's summary says. */
  | { name: 'standingNote'; value: string };

/** Only those in the runner's capabilities. */
export type Operation =
  /** Resolves when compaction has begun, or later. */
  | { name: 'compact'; instructions?: string }
  /** An agent that can only delete the later turns first copies the session, and waits for `keep`. */
  | { name: 'rewind'; messageId: string; keep: (copy: { nativeId: string; file: string }) => Promise<void> }
  | { name: 'switchBranch'; branchId: string }
  | { name: 'retry' }
  | { name: 'trust'; trusted: boolean };

/** One live process of an agent, on one session. */
export interface Run {
  readonly pid: number | null;
  /** Nothing but `close` is called before this resolves. */
  readonly ready: Promise<void>;
  readonly slashCommands: readonly SlashCommand[];
  /** It has commands that outlast a turn and would end with it, so it is not let go for being idle. */
  worksInBackground?(): Promise<boolean>;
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
  answer(question: Question, answer: Answer): void;
  models(): Promise<Model[]>;
  setOption(option: RunOption): Promise<void>;
  perform(operation: Operation): Promise<void>;
  /** Resolves once the process has gone. */
  close(): Promise<void>;
}

export interface Runner {
  capabilities: Capabilities;
  start(request: RunRequest): Run;
  /** For an agent that cannot go on with every session that we read. */
  cannotOpen?(nativeId: string): boolean;
  /** Null until the session is on the disk. */
  sourceOf(session: SessionAddress, places: Places): SessionSource | null;
  /** Copies every whole entry into a new session in `cwd`. */
  copy(session: SessionAddress, cwd: string, places: Places): Promise<{ nativeId: string; file: string }>;
  /** For an agent whose transcript does not name them. `active` is the conversation's rows. */
  earlierBranches?(session: SessionAddress, active: readonly Row[], places: Places): Promise<EarlierBranch[]>;
  /** For an agent that cannot return to an earlier branch: a new session that ends in it. */
  copyBranch?(session: SessionAddress, id: string, cwd: string, places: Places): ReturnType<Runner['copy']>;
  /** For an agent whose terminal would name a session after the first prompt typed there, however late that is. */
  nameForTerminal?(nativeId: string, name: string, cwd: string, places: Places): Promise<void>;
  /** Resolves once the process that a dead host left has stopped writing. The pid may be another's by now. */
  outlast(pid: number): Promise<void>;
  /** Each session is a file of its own, which can be watched and moved to the trash. */
  sessionIsFile: boolean;
  /** What to flush to the disk, where new entries go elsewhere than to the session's file. */
  journalOf?(file: string): string;
  /** Otherwise the note goes before the first message after each compaction. */
  takesStandingNote: boolean;
  /** Every `tool_starting` has `proceed`, so a message need not wait for the files to be saved. */
  holdsTools?: boolean;
  /** For an agent that writes no receipts: the row, among those since it was sent, that the item became. */
  delivered?(rows: readonly Row[], typed: string): string | undefined;
  /** Whether another process has the session open, even idle, and would not see what we add. */
  isOpenElsewhere?(session: SessionAddress, places: Places, ourPid: number | null): Promise<boolean>;
  /** It refuses to open a session that a run of ours has open. */
  readonly locksSession?: boolean;
  /**
   * Puts the requests of a session in a terminal to `ask` as well, until `leave`. The first answer wins, and withdraws
   * the other. Settles early if that terminal cannot be joined.
   */
  joinTerminal?(
    session: SessionAddress,
    places: Places,
    ask: (question: Question, withdrawn: AbortSignal) => Promise<Answer | null>,
    leave: AbortSignal,
  ): Promise<void>;
  /** For an agent whose sessions span or share files: those that go to the trash with this one. */
  filesOnlyOf?(session: SessionAddress, places: Places): Promise<string[]>;
  /** A command starts before its `tool_starting`, and can go on after its turn until `tool_ended`. */
  commandsRunFree?: boolean;
  isLoginFailure(error: string): boolean;
  /** What to run in a terminal to log in. */
  loginCommand: string;
  /** For the agent that comes with the app. `loginFiles` change when the person logs in. */
  bundled?: {
    program(dataFolder: string): string;
    loginArguments: string[];
    loginFiles(places: Places): string[];
  };
}
