// The entries and files that several agents' set-ups share.
import type { JsonObject } from '../../../base/json.ts';
import { OUR_NAME, type ConfigEntry, type InstallScope } from './hooks.ts';

/** A file that holds these words is ours to replace and delete. */
export const OUR_FILE_MARK = 'Written by "pickle init"';
export const HOOK_TIMEOUT_SECONDS = 30;

export function byEvent(events: string[], entry: (event: string) => JsonObject): Record<string, JsonObject> {
  return Object.fromEntries(events.map((event) => [event, entry(event)]));
}

/** Claude Code's shape. Only the hook before a tool is narrowed: any tool's end means that a prompt was answered. */
export function hookGroups(
  scope: InstallScope,
  events: string[],
  shellTool: string,
  timeout: number = HOOK_TIMEOUT_SECONDS,
): Record<string, JsonObject> {
  return byEvent(events, (event) => ({
    ...(/^(PreToolUse|BeforeTool)$/.test(event) && { matcher: shellTool }),
    hooks: [{ type: 'command', command: scope.hook(), ...(event !== 'SessionEnd' && { timeout }) }],
  }));
}

export function hooksIn(
  file: string,
  entries: Record<string, JsonObject>,
  required?: JsonObject,
): ConfigEntry {
  return { part: 'hooks', file, kind: 'json-hooks', path: ['hooks'], entries, required };
}

export function mcpServer({ launcher, env }: InstallScope): JsonObject {
  return { command: launcher, args: ['mcp'], env };
}

export function serverIn(file: string, value: JsonObject, key = 'mcpServers'): ConfigEntry {
  return { part: 'mcp', file, kind: 'json-key', path: [key, OUR_NAME], value };
}

/** What an agent is told where no hook can do it for it. */
export function pointerIn(file: string, { pickle }: InstallScope): ConfigEntry {
  const text = [
    '## Checkpoints',
    '',
    `- Before you start, run \`${pickle('receipt')}\` to see what earlier sessions left unfinished or failing here.`,
    `- Run tests, builds, linters and type checks as \`${pickle('run', '--')} COMMAND\`, so that their outcome outlives this session.`,
  ].join('\n');
  return { part: 'instructions', file, kind: 'markdown-block', text };
}

/** A module for agents that load plugins. `body` may await `hook(event, payload)`, which never fails. */
export function pluginIn(
  file: string,
  agent: string,
  { launcher, env }: InstallScope,
  body: string,
): ConfigEntry {
  const text = `// ${OUR_FILE_MARK}. "pickle init ${agent} --remove" takes it out.
import { execFile } from 'node:child_process';

const launcher = ${JSON.stringify(launcher)};
const env = ${JSON.stringify(env)};

function hook(event, payload) {
  return new Promise((resolve, reject) => {
    const options = { env: { ...process.env, ...env }, timeout: ${HOOK_TIMEOUT_SECONDS * 1000} };
    const child = execFile(launcher, ['hook', '${agent}', event], options, (_error, output) => resolve(output));
    child.stdin.on('error', reject).end(JSON.stringify(payload));
  })
    .then((output) => JSON.parse(output).note)
    .catch(() => undefined);
}

${body}
`;
  return { part: 'hooks', file, kind: 'whole-file', text };
}
