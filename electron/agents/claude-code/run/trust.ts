// Without a terminal, Claude Code runs any folder's hooks and MCP servers unasked. This puts its questions back.
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, type JsonObject } from '../../../base/json.ts';
import { mainWorkTreeOf } from '../../../base/linked-worktrees.ts';
import { realFolder, withAncestors } from '../../../base/paths.ts';
import { sideObject } from '../../kit/files/side-files.ts';
import type { RunRequest } from '../../runner.ts';
import { claudeFolders } from '../folders.ts';

const SETTINGS_FILES = ['settings.json', 'settings.local.json'];
/** What it leaves unread in a folder that is not trusted: these up to the repository's top, and the next in any parent. */
const IN_DOT_CLAUDE = [
  ...SETTINGS_FILES,
  'CLAUDE.md',
  'agents',
  'commands',
  'output-styles',
  'rules',
  'skills',
];
const INHERITED = ['.mcp.json', 'CLAUDE.md', 'CLAUDE.local.md'];

export interface Guard {
  args: string[];
  /** Something is held back, and the person has not said whether it should be. */
  asksTrust: boolean;
}

function listed(settings: JsonObject[], key: string): string[] {
  return settings.flatMap((one) => one[key]).filter((entry) => typeof entry === 'string');
}

export function guardFor({ cwd, places, trusted, trustedAt = 0 }: RunRequest): Guard {
  const folders = withAncestors(realFolder(cwd));
  // Trust in a folder covers those below it, but not a repository that has been cloned there.
  const top = folders.findIndex((folder) => existsSync(join(folder, '.git')));
  const covering = top === -1 ? folders : folders.slice(0, top + 1);
  const { projects } = sideObject(join(places.env.CLAUDE_CONFIG_DIR || places.home, '.claude.json'));
  // To Claude Code, a worktree is trusted when its repository is.
  const decisions = [...covering, ...covering.slice(-1).map(mainWorkTreeOf)].map((folder) =>
    asObject(asObject(projects)[folder]),
  );
  const own = (folder: string, names: string[]): string[] =>
    folder === realFolder(places.home) ? [] : names.map((name) => join(folder, '.claude', name));
  const settings = folders
    .filter((_, index) => index === 0 || index === top)
    .flatMap((folder) => own(folder, SETTINGS_FILES).map(sideObject));

  if (!trusted && !decisions.some(({ hasTrustDialogAccepted }) => hasTrustDialogAccepted === true)) {
    const files = [
      ...covering.flatMap((folder) => [...own(folder, IN_DOT_CLAUDE), join(folder, 'AGENTS.md')]),
      ...folders.flatMap((folder) => INHERITED.map((name) => join(folder, name))),
    ];
    // What the folder forbids needs no trust.
    const rules = settings.map(({ permissions }) => asObject(permissions));
    const permissions = { deny: listed(rules, 'deny'), ask: listed(rules, 'ask') };
    return {
      args: ['--setting-sources', 'user', '--settings', JSON.stringify({ permissions })],
      asksTrust: trusted === null && files.some((file) => existsSync(file)),
    };
  }

  // Even in a trusted folder, a terminal asks about each server before it first starts it.
  const sources = [...decisions, ...settings, sideObject(join(claudeFolders(places)[0], 'settings.json'))];
  const decided = [...listed(sources, 'enabledMcpjsonServers'), ...listed(sources, 'disabledMcpjsonServers')];
  const undecided = folders
    .map((folder) => join(folder, '.mcp.json'))
    // Trust on the card covers the servers that were there at the time.
    .filter((file) => existsSync(file) && !(trusted && statSync(file).ctimeMs <= trustedAt))
    .flatMap((file) => Object.keys(asObject(sideObject(file).mcpServers)))
    .filter((name) => !decided.includes(name));
  if (undecided.length === 0 || sources.some(({ enableAllProjectMcpServers: all }) => all === true))
    return { args: [], asksTrust: false };
  return {
    args: ['--settings', JSON.stringify({ disabledMcpjsonServers: undecided })],
    asksTrust: trusted !== false,
  };
}
