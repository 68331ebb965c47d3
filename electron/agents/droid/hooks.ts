import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asString } from '../../base/json.ts';
import { additionalContext, exitCodeIn, exited, field, payloadReader } from '../kit/hooks/payload.ts';
import { hookGroups, hooksIn, mcpServer, serverIn } from '../kit/hooks/config-entries.ts';
import type { AgentHooks, ConfigEntry, InstallScope } from '../kit/hooks/hooks.ts';

const EVENTS = [
  'SessionStart',
  'PreToolUse',
  'Notification',
  'PostToolUse',
  'PreCompact',
  'Stop',
  'SessionEnd',
];

// No hook follows a command that fails: the transcript has its outcome.
const read = payloadReader(['Execute'], (response) => {
  const output = asString(response) ?? '';
  return exited(exitCodeIn(output, /\[Process exited with code (\d+)\]/g), output);
});

function folderOf({ project, places }: InstallScope): string {
  return join(project ?? (places.env.FACTORY_HOME_OVERRIDE || places.home), '.factory');
}

/** The one in use, then the other. A hooks.json hides the hooks in settings.json, so we never create it. */
function hookEntries(scope: InstallScope): [ConfigEntry, ConfigEntry] {
  const entries = hookGroups(scope, EVENTS, 'Execute');
  const file = join(folderOf(scope), 'hooks.json');
  const ownFile: ConfigEntry = { part: 'hooks', file, kind: 'json-hooks', path: [], entries };
  const settings = hooksIn(join(folderOf(scope), 'settings.json'), entries);
  return existsSync(file) ? [ownFile, settings] : [settings, ownFile];
}

export const hooks: AgentHooks = {
  read(payload, event) {
    const parsed = read(payload, event);
    const asks = parsed.name === 'Notification' && /permission/i.test(field(payload, 'message') ?? '');
    return asks ? { ...parsed, kind: 'permission' } : parsed;
  },
  inject: additionalContext,
  entries: (scope) => [
    hookEntries(scope)[0],
    serverIn(join(folderOf(scope), 'mcp.json'), { type: 'stdio', ...mcpServer(scope) }),
  ],
  formerEntries: (scope) => [hookEntries(scope)[1]],
};
