// All that differs between the agents that we drive over the Agent Client Protocol.
import type { RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { AgentId } from '../../api/model/agents.ts';
import type { Answer, Question } from '../../api/model/pickle.ts';
import type { Row } from '../../api/model/session.ts';
import type { Places } from '../places.ts';
import type { RunEvent, Runner } from '../runner.ts';

/**
 * The session's calls that waited for leave at one look, of which ACP asks about one at a time. The request's own is not
 * among them if that request was settled.
 */
export type WaitingCalls = (request: RequestPermissionRequest) => string[];

/** The HTTP server of an agent that tells only some things over ACP. */
export interface SideServer {
  args: string[];
  env: Record<string, string>;
  /** Whether it turns away a caller with no password. */
  isLocked(): Promise<boolean>;
  /** Announces the questions and retries that are new since the last look. Undefined if it does not answer. */
  look(sessionId: string): Promise<WaitingCalls | undefined>;
  /** For a request over ACP. `call` has all that is known of its call. */
  questionFor(call: ToolCallUpdate, request: RequestPermissionRequest): Question;
  /** False for a question that is not its own. */
  answer(question: Question, answer: Answer): boolean;
  /** Refuses a call that ACP asked about, in a way that tells the model why. */
  refuse(callId: string, reason: string): Promise<void>;
  /** Removes a compaction that did not finish, which the agent would take up again in place of the next prompt. */
  dropUnfinishedCompaction(sessionId: string): Promise<void>;
  /** Gives `keep` a copy of the session, then drops that message and all after it. It leaves the files alone. */
  rewind(sessionId: string, messageId: string, keep: (copyId: string) => Promise<void>): Promise<void>;
}

/** Of commands left in the background: all of them, and those whose end the model has seen. */
export interface CommandCount {
  begun: number;
  heard: number;
}

export interface AcpProfile extends Pick<
  Runner,
  'sourceOf' | 'sessionIsFile' | 'journalOf' | 'isOpenElsewhere' | 'loginCommand'
> {
  agent: AgentId;
  /** The first that is installed is taken. */
  programs: [string, ...string[]];
  args: string[];
  env?: Record<string, string>;
  /** The one that we test with. An older one is blamed only when it fails. */
  version: string;
  /** Where a session that the agent has just opened is, or will be, written. */
  fileOf(nativeId: string, places: Places): string | undefined;
  /** Text that the agent, or our reader of its files, would take for something other than a message. */
  misread: RegExp;
  /** Matches a chunk that is the agent's own remark, not the model's. Its groups `retry` and `mode` say more. */
  remark?: RegExp;
  /** Matches the output of a command that goes on after its call. Its first group is the process. */
  leftRunning?: RegExp;
  /** For an agent that may withhold a response for the sake of its commands: whether that is so, by this process's rows. */
  waitsForCommands?(rows: readonly Row[]): boolean;
  /** For such an agent, if it may fail to tell the model that a command has ended. */
  countCommands?(rows: readonly Row[]): CommandCount;
  /** For an agent with `/compact`. One that reports a failure as a reply needs `succeeded`. */
  compaction?: {
    takesInstructions: boolean;
    succeeded?: RegExp;
    /** Only the end of its process stops one. */
    ignoresCancel?: boolean;
    /** For an agent that streams a summary like a reply: the row that chunks with this id become, if they are one. */
    summaryOf?(streamId: string, file: string): string | undefined;
  };
  /** Its processes share a database, which the first to start makes or migrates with no lock. */
  migratesAtStart?: boolean;
  /** It has `session/fork`. */
  forks?: boolean;
  /** Every slash command is a template for a prompt. */
  commandsArePrompts?: boolean;
  /** It reads its store for each turn, and so sees what other processes have added. */
  rereadsSession?: boolean;
  /** It sorts a session's messages by their times, and answers only one that comes last. */
  ordersByClock?: boolean;
  /** The plan that a request puts forward for approval, if it does. */
  planIn?(call: ToolCallUpdate): string | undefined;
  /** The model goes on after a refusal. In other agents that ends the turn. */
  goesOnAfterRefusal?: boolean;
  /** Throws `UntrustedFolder` where the agent would run a folder's own code without the person's leave. */
  checkFolder?(cwd: string, places: Places): void;
  server?(cwd: string, places: Places, onEvent: (event: RunEvent) => void): Promise<SideServer>;
}
