// What is known of an agent's hooks. Every hook call loads these files, so they import next to nothing.
import type { TargetId } from '../../../api/model/agents.ts';
import type { LinkPart } from '../../../api/model/checkpoints.ts';
import type { Answer, Question } from '../../../api/model/pickle.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { Places } from '../../places.ts';

/** The name of our MCP server, and of the files and keys that are wholly ours. */
export const OUR_NAME = 'pickle-hud';

export interface CommandResult {
  /** `ended`: the hook does not say how. `detached`: it goes on in the background, where no hook sees it. */
  status: 'succeeded' | 'failed' | 'interrupted' | 'ended' | 'detached';
  exitCode?: number;
  output: string;
  /** The length of the whole output, where `output` is only its end. */
  outputChars?: number;
}

export interface ShellCall {
  id?: string;
  command: string;
  /** Where the tool was told to run it, if not in the session's folder. May be relative to that. */
  folder?: string;
  /** Absent before it runs. */
  result?: CommandResult;
}

export interface HookEvent {
  /** The agent's own name for it. */
  name: string;
  /** `message`: from the person. `answered`: a call or its prompt is over. `stop`: the turn or the session is. */
  kind: 'start' | 'message' | 'permission' | 'answered' | 'compact' | 'stop' | 'activity';
  /** The same in a `permission` and its `answered`, and different for the calls that run beside it. */
  callKey?: string;
  nativeId?: string;
  cwd?: string;
  transcript?: string;
  /** For an agent that may write its session only after a stop or a compaction has begun. Null: it has no file. */
  isWritten?: (session: { modifiedAt: number; isTurnOpen: boolean } | null) => boolean;
  calls: ShellCall[];
  /** For agents with no usable session-start event: this one can carry the note, if none has yet. */
  carriesFirstNote?: boolean;
  /** A start that must not carry the note, and leaves it to the next event that can. */
  defersNote?: boolean;
  /** The session goes on with a history that still holds its last note. */
  recallsNote?: boolean;
}

/** Where hooks are being installed, and what they are to call. */
export interface InstallScope {
  places: Places;
  /** Null for every project. */
  project: string | null;
  launcher: string;
  env: { PICKLE_HOME: string };
  /** A shell line that calls our hook and always exits 0. */
  hook: (event?: string) => string;
  /** A shell line that runs `pickle` with these arguments. */
  pickle: (...args: string[]) => string;
}

/** Something of ours in one of the agent's files. */
export type ConfigEntry = { part: LinkPart; file: string } & (
  | { kind: 'json-hooks'; path: string[]; entries: Record<string, JsonObject>; required?: JsonObject }
  | { kind: 'json-key'; path: string[]; value: JsonObject }
  | { kind: 'toml-table'; path: [string, string]; value: JsonObject }
  | { kind: 'yaml-item'; key: string; value: string | JsonObject }
  | { kind: 'markdown-block'; text: string }
  | { kind: 'whole-file'; text: string; executable?: boolean }
);

/** What a transcript's record says of one call, beyond what our readers keep. */
export interface CallDetails {
  exitCode?: number;
  /** It was not allowed, and so never ran. */
  refused?: boolean;
}

/** For an agent that shows its prompt while its permission hook waits, and takes whichever answers first. */
export interface HookDecisions {
  /** False where there is no prompt, so that a waiting hook would hold the agent up. */
  hasPrompt: (env: Places['env']) => boolean;
  /** Runs in the host. `ask` gives null for a withdrawn question. Only the person's answer makes an output. */
  decide: (
    payload: JsonObject,
    ask: (question: Question) => Promise<Answer | null>,
  ) => Promise<JsonObject | null>;
}

export interface AgentHooks {
  /** The agent that made this call, where others also run the hooks that were installed for this one. */
  callerOf?: (payload: JsonObject, env: Places['env']) => TargetId;
  /** `event` is from the command line. Absent for an agent whose hooks never fire. */
  read?: (payload: JsonObject, event: string | undefined) => HookEvent;
  /** The output that puts a note before the model. It never approves, blocks or rewrites anything. */
  inject?: (note: string) => JsonObject;
  decisions?: HookDecisions;
  /** For a transcript of JSON lines. Undefined unless the record is this call's result. */
  detailsIn?: (record: JsonObject, callId: string) => CallDetails | undefined;
  /** What a transcript has for the output of a call that was not allowed, and so never ran. */
  refusal?: RegExp;
  entries: (scope: InstallScope) => ConfigEntry[];
  /** The name of a setting, in the file of its hooks, that keeps them all from running. */
  switchedOffBy?: (settings: JsonObject) => string | false;
  /** Its plugin registers our MCP server, which so has no entry of its own. */
  registersServer?: boolean;
  /** The hooks as an earlier release wrote them. They count as linked, and are updated when a session starts. */
  outdatedHooks?: (scope: InstallScope) => ConfigEntry;
  /** Where the entries would be if the agent's other files were different, and so may have been put earlier. */
  formerEntries?: (scope: InstallScope) => ConfigEntry[];
}
