import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asString } from '../../base/json.ts';
import { additionalContext, exitCodeIn, exited, field, payloadReader } from '../kit/hooks/payload.ts';
import { hookGroups, hooksIn, mcpServer, serverIn } from '../kit/hooks/pieces.ts';
import type { AgentHooks, Piece, Site } from '../kit/hooks/hooks.ts';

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

function folderOf({ project, places }: Site): string {
  return join(project ?? (places.env.FACTORY_HOME_OVERRIDE || places.home), '.factory');
}

/** The one in use, then the other. A hooks.json hides the hooks in settings.json, so we never create it. */
function hookPieces(site: Site): [Piece, Piece] {
  const entries = hookGroups(site, EVENTS, 'Execute');
  const file = join(folderOf(site), 'hooks.json');
  const ownFile: Piece = { part: 'hooks', file, kind: 'json-hooks', path: [], entries };
  const settings = hooksIn(join(folderOf(site), 'settings.json'), entries);
  return existsSync(file) ? [ownFile, settings] : [settings, ownFile];
}

export const droidHooks: AgentHooks = {
  read(payload, event) {
    const parsed = read(payload, event);
    const asks = parsed.name === 'Notification' && /permission/i.test(field(payload, 'message') ?? '');
    return asks ? { ...parsed, kind: 'permission' } : parsed;
  },
  inject: additionalContext,
  pieces: (site) => [
    hookPieces(site)[0],
    serverIn(join(folderOf(site), 'mcp.json'), { type: 'stdio', ...mcpServer(site) }),
  ],
  formerPieces: (site) => [hookPieces(site)[1]],
};
