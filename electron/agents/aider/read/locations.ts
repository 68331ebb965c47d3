// Aider keeps no list of projects, so only known ones can be looked in.
import { basename, dirname, join, resolve } from 'node:path';
import { asString } from '../../../base/json.ts';
import { gitRoot, gitRootFinder } from '../../../base/paths.ts';
import type { Places } from '../../agent.ts';
import { sideYaml } from '../../kit/files/side-files.ts';

const HISTORY_FILE = '.aider.chat.history.md';

function settingIn(folder: string): string | undefined {
  return asString(sideYaml(join(folder, '.aider.conf.yml'))['chat-history-file']);
}

export function historyFiles({ projects, home, env }: Places): string[] {
  const everywhere = [env.AIDER_CHAT_HISTORY_FILE, settingIn(home)];
  const rootOf = gitRootFinder();
  const folders = new Set(projects.flatMap((project) => [project, rootOf(project) ?? project]));
  const files = [...folders].flatMap((folder) =>
    [HISTORY_FILE, settingIn(folder), ...everywhere].flatMap((name) => (name ? resolve(folder, name) : [])),
  );
  return [...new Set(files)];
}

/** Aider names files from the git root. A history that was moved out of its project does not say which. */
export function workingFolder(historyFile: string): string | null {
  const folder = dirname(historyFile);
  return basename(historyFile) === HISTORY_FILE ? folder : (gitRoot(folder) ?? null);
}
