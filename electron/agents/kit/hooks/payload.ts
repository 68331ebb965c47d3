// The payload that Claude Code introduced and most agents imitate, in snake case or camel case.
import { asObject, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import type { AgentHooks, CommandResult, HookEvent, ShellCall } from './hooks.ts';

const KINDS: [RegExp, HookEvent['kind']][] = [
  [/^sessionStart$/i, 'start'],
  [/^(userPromptSubmit(ted)?|BeforeAgent)$/i, 'message'],
  [/^PermissionRequest$/, 'permission'],
  [/^(postToolUse(Failure)?|AfterTool)$/i, 'answered'],
  [/^pre(Compact|Compress)$/i, 'compact'],
  [/^(stop|StopFailure|agentStop|AfterAgent|Interrupt|sessionEnd)$/i, 'stop'],
];
const BEFORE_TOOL = /^(preToolUse|BeforeTool)$/i;
const AFTER_TOOL = /^(postToolUse|AfterTool)$/i;
const TOOL_FAILURE = /^postToolUseFailure$/i;
const BACKGROUND_FLAGS = ['run_in_background', 'is_background', 'isBackground', 'fireAndForget', 'detach'];

export function field(payload: JsonObject, ...names: string[]): string | undefined {
  return names.map((name) => asString(payload[name])).find(Boolean);
}

export function firstOf(list: unknown): string | undefined {
  return Array.isArray(list) ? asString(list[0]) : undefined;
}

/** Some agents send an object as a JSON string. */
export function objectIn(value: unknown): JsonObject {
  return typeof value === 'string' ? (parseObject(value) ?? {}) : asObject(value);
}

export function exited(exitCode: number | undefined, output: string): CommandResult {
  if (exitCode === undefined) return { status: 'ended', output };
  return { status: exitCode === 0 ? 'succeeded' : 'failed', exitCode, output };
}

/** The last match counts: the command's own output comes before the agent's verdict. */
export function exitCodeIn(output: string, verdict: RegExp): number | undefined {
  const code = [...output.matchAll(verdict)].at(-1)?.[1];
  return code === undefined ? undefined : Number(code);
}

export function eventName(payload: JsonObject, event: string | undefined): string {
  const name = field(payload, 'hook_event_name', 'hookEventName', 'hookName') ?? event;
  if (!name) throw new Error('The payload does not name its event, and neither does the command line.');
  return name;
}

function failure(payload: JsonObject): CommandResult {
  const output = field(payload, 'error', 'error_message') ?? '';
  if (payload.is_interrupt === true) return { status: 'interrupted', output };
  return { status: 'failed', exitCode: exitCodeIn(output, /^Exit code (\d+)/g), output };
}

function kindOf(name: string, payload: JsonObject): HookEvent['kind'] {
  if (/^(permission_prompt|ToolPermission)$/.test(field(payload, 'notification_type') ?? ''))
    return 'permission';
  return KINDS.find(([names]) => names.test(name))?.[1] ?? 'activity';
}

/** A prompt carries no call id, and the rest of the input may change with the answer. */
export function keyOfCall(tool: string, subject: string = ''): string {
  return `${tool} ${subject}`;
}

function callKeyOf(payload: JsonObject): string | undefined {
  const tool = field(payload, 'tool_name');
  return tool && keyOfCall(tool, field(objectIn(payload.tool_input), 'command', 'file_path', 'url'));
}

export function payloadReader(
  shellTools: readonly string[],
  resultOf: (response: unknown) => CommandResult,
): NonNullable<AgentHooks['read']> {
  function callsIn(name: string, payload: JsonObject): ShellCall[] {
    if (!shellTools.includes(field(payload, 'tool_name', 'toolName') ?? '')) return [];
    const input = objectIn(payload.tool_input ?? payload.toolInput ?? payload.toolArgs);
    const command = asString(input.command);
    if (!command || BACKGROUND_FLAGS.some((flag) => input[flag] === true)) return [];
    const folder = field(input, 'dir_path', 'directory', 'working_directory', 'workdir');
    const call = { id: field(payload, 'tool_use_id', 'toolUseId'), command, folder };
    if (BEFORE_TOOL.test(name)) return [call];
    if (TOOL_FAILURE.test(name)) return [{ ...call, result: failure(payload) }];
    if (!AFTER_TOOL.test(name)) return [];
    const { tool_response, toolResponse, tool_result, toolResult, tool_output } = payload;
    const response = tool_response ?? toolResponse ?? tool_result ?? toolResult ?? tool_output;
    return [{ ...call, result: resultOf(response) }];
  }

  return (payload, event) => {
    const name = eventName(payload, event);
    return {
      name,
      kind: kindOf(name, payload),
      callKey: callKeyOf(payload),
      nativeId: field(payload, 'conversation_id', 'conversationId', 'session_id', 'sessionId'),
      cwd: field(payload, 'cwd') ?? firstOf(payload.workspace_roots ?? payload.workspacePaths),
      transcript: field(payload, 'transcript_path', 'transcriptPath'),
      calls: callsIn(name, payload),
    };
  };
}

/** For agents that keep a hook's context in the session, and send it to the model again on a resume. */
export function recallingNotes(read: NonNullable<AgentHooks['read']>): NonNullable<AgentHooks['read']> {
  return (payload, event) => ({ ...read(payload, event), recallsNote: payload.source === 'resume' });
}

export function additionalContext(note: string, hookEventName = 'SessionStart'): JsonObject {
  return { hookSpecificOutput: { hookEventName, additionalContext: note } };
}
