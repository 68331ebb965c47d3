// OpenCode and its forks load a plugin instead of running hooks. Ours passes on each callback's arguments.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asNumber, asObject, asString, type JsonObject } from '../../base/json.ts';
import { exited, field } from '../kit/hooks/payload.ts';
import { pluginIn, serverIn } from '../kit/hooks/config-entries.ts';
import {
  type AgentHooks,
  type HookEvent,
  OUR_NAME,
  type ConfigEntry,
  type ShellCall,
  type InstallScope,
} from '../kit/hooks/hooks.ts';

const KINDS = new Map<string, HookEvent['kind']>([
  ['experimental.chat.system.transform', 'start'],
  ['permission.asked', 'permission'],
  ['permission.replied', 'answered'],
  ['experimental.session.compacting', 'compact'],
  ['session.idle', 'stop'],
]);

const PLUGIN = `export const PickleHud = async ({ directory: cwd }) => {
  const notes = new Map();
  const forShell = (name) => async (input, output) => {
    if (input.tool === 'bash') await hook(name, { cwd, input, output });
  };
  return {
    'tool.execute.before': forShell('tool.execute.before'),
    'tool.execute.after': forShell('tool.execute.after'),
    event: async ({ event }) => {
      if (/^(session\\.idle|permission\\.(asked|replied))$/.test(event.type)) await hook(event.type, { cwd, event });
    },
    'experimental.session.compacting': async (input) => {
      notes.delete(input.sessionID);
      await hook('experimental.session.compacting', { cwd, input });
    },
    // The system prompt is not stored, so the note is asked for once and added to every request.
    'experimental.chat.system.transform': async ({ sessionID }, output) => {
      if (!sessionID) return;
      if (!notes.has(sessionID))
        notes.set(sessionID, hook('experimental.chat.system.transform', { cwd, input: { sessionID } }));
      const note = await notes.get(sessionID);
      if (note) output.system.push(note);
    },
  };
};`;

function callsIn(name: string, input: JsonObject, output: JsonObject): ShellCall[] {
  const args = asObject(input.args ?? output.args);
  const command = asString(args.command);
  if (input.tool !== 'bash' || !command) return [];
  const call = { id: asString(input.callID), command, folder: field(args, 'workdir') };
  if (name !== 'tool.execute.after') return [call];
  const { exit } = asObject(output.metadata);
  const text = asString(output.output) ?? '';
  return [
    {
      ...call,
      result: exit === null ? { status: 'interrupted', output: text } : exited(asNumber(exit), text),
    },
  ];
}

function read(payload: JsonObject, event: string | undefined): HookEvent {
  const [input, output] = [asObject(payload.input), asObject(payload.output)];
  const { type, properties } = asObject(payload.event);
  const toolEvent = input.tool ? `tool.execute.${input.args ? 'after' : 'before'}` : undefined;
  const name = asString(type) ?? event ?? toolEvent ?? 'plugin';
  return {
    name,
    kind: KINDS.get(name) ?? 'activity',
    callKey: field(asObject(properties), 'requestID', 'permissionID', 'id'),
    nativeId: field(input, 'sessionID') ?? field(asObject(properties), 'sessionID'),
    cwd: field(payload, 'cwd'),
    calls: callsIn(name, input, output),
  };
}

export function openCodeFamilyHooks(id: string): AgentHooks {
  const configFolder = ({ places: { env, home } }: InstallScope): string =>
    join(env.XDG_CONFIG_HOME || join(home, '.config'), id);

  /** The one in use, then the other. */
  function servers(scope: InstallScope): [ConfigEntry, ConfigEntry] {
    const file = join(scope.project ?? configFolder(scope), `${id}.json`);
    const server = { type: 'local', command: [scope.launcher, 'mcp'], environment: scope.env };
    const [plain, commented] = [serverIn(file, server, 'mcp'), serverIn(`${file}c`, server, 'mcp')];
    return existsSync(commented.file) && !existsSync(file) ? [commented, plain] : [plain, commented];
  }

  return {
    read,
    inject: (note) => ({ note }),
    refusal: /^(Error: )?The user (rejected permission|has specified a rule)/,
    entries(scope) {
      const folder = scope.project ? join(scope.project, `.${id}`) : configFolder(scope);
      return [pluginIn(join(folder, 'plugins', `${OUR_NAME}.js`), id, scope, PLUGIN), servers(scope)[0]];
    },
    formerEntries: (scope) => [servers(scope)[1]],
  };
}

export const hooks = openCodeFamilyHooks('opencode');
