// Pi has extensions instead of hooks. The payload is Pi's own event, with the session's address.
import { join } from 'node:path';
import { asObject, asObjects, asString, type JsonObject } from '../../base/json.ts';
import { eventName, exitCodeIn, field } from '../kit/hooks/payload.ts';
import { pluginIn } from '../kit/hooks/config-entries.ts';
import {
  type AgentHooks,
  type CommandResult,
  type HookEvent,
  OUR_NAME,
  type ShellCall,
} from '../kit/hooks/hooks.ts';
import { piFolder } from './folder.ts';

/** Set on `globalThis` in a driven Pi, where the installed extension has nothing left to do. */
export const DRIVEN_MARK = 'pickleHudDriven';
/** The section of the system prompt that holds the note. */
export const NOTE_SECTION = 'unfinished_work';

const KINDS = new Map<string, HookEvent['kind']>([
  ['before_agent_start', 'start'],
  ['session_before_compact', 'compact'],
  ['agent_settled', 'stop'],
]);

const EXTENSION = `export default function (pi) {
  const on = (name, handle) =>
    pi.on(name, async (event, context) => {
      if (globalThis.${DRIVEN_MARK}) return;
      const { cwd, sessionManager: session } = context;
      const address = { cwd, sessionId: session.getSessionId(), transcript: session.getSessionFile() };
      await handle(event, (more) => hook(name, { ...address, ...more }));
    });
  let note;
  on('session_start', () => pi.registerMcpServer?.('${OUR_NAME}', { command: launcher, args: ['mcp'], env, exposure: 'direct' }));
  on('before_agent_start', async ({ systemPromptOptions }, send) => {
    const text = await (note ??= send());
    if (text) systemPromptOptions.sections.${NOTE_SECTION} = text;
  });
  on('tool_call', (event, send) => event.toolName === 'bash' && send(event));
  on('tool_result', (event, send) => event.toolName === 'bash' && send(event));
  on('session_before_compact', (_event, send) => send());
  on('session_compact', () => (note = undefined));
  on('agent_settled', (_event, send) => send());
}`;

function resultOf({ content, isError }: JsonObject): CommandResult {
  const output = asObjects(content)
    .map((part) => asString(part.text) ?? '')
    .join('');
  if (isError !== true) return { status: 'succeeded', exitCode: 0, output };
  if (output.endsWith('Command aborted')) return { status: 'interrupted', output };
  return { status: 'failed', exitCode: exitCodeIn(output, /Command exited with code (\d+)$/g), output };
}

function callsIn(name: string, payload: JsonObject): ShellCall[] {
  const command = asString(asObject(payload.input).command);
  if (payload.toolName !== 'bash' || !command) return [];
  const call = { id: asString(payload.toolCallId), command };
  return [name === 'tool_result' ? { ...call, result: resultOf(payload) } : call];
}

export function readPiEvent(payload: JsonObject, event: string | undefined): HookEvent {
  const name = eventName(payload, event);
  return {
    name,
    kind: KINDS.get(name) ?? 'activity',
    nativeId: field(payload, 'sessionId'),
    cwd: field(payload, 'cwd'),
    transcript: field(payload, 'transcript'),
    calls: callsIn(name, payload),
  };
}

export const hooks: AgentHooks = {
  read: readPiEvent,
  inject: (note) => ({ note }),
  registersServer: true,
  entries(scope) {
    const folder = scope.project ? join(scope.project, '.pi') : piFolder(scope.places);
    return [pluginIn(join(folder, 'extensions', `${OUR_NAME}.js`), 'pi', scope, EXTENSION)];
  },
};
