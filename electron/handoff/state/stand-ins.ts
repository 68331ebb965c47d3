// A session outlives its folder. The project's checkout, wherever it is now, then says what was private there.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { isRepository, isWithin, withAncestors } from '../../base/paths.ts';
import { worktreeAt } from '../../workspaces/worktree-paths.ts';
import { MAX_PATH_CHARS, repositoryOf } from '../redaction/settings-files.ts';
import type { WorkingState } from './working-state.ts';

const CLAUDE_WORKTREE = /^(.+)[\\/]\.claude[\\/]worktrees[\\/][^\\/]+/;

/** Folders that are gone, and where each is now. */
export type Moves = [from: string, to: string][];

export function standInFor(path: string, moves: Moves = []): string {
  const move = moves.find(([from]) => isWithin(from, path));
  if (move) return move[1] + path.slice(move[0].length);
  const ours = worktreeAt(path);
  const [worktree, project] = CLAUDE_WORKTREE.exec(path) ?? [ours?.path, ours?.project];
  return worktree && project && !isRepository(worktree) ? project + path.slice(worktree.length) : path;
}

/** Nothing is left to say what was private there. */
export function isLost(folder: string): boolean {
  return !existsSync(folder) && repositoryOf(standInFor(folder)) === null;
}

/** A Pickle that was given its project's new folder has the old one only in its calls, so that is known by its files. */
export function movesOf({ session: { cwd }, actions }: WorkingState, projectNow?: string): Moves {
  const to = projectNow ?? cwd;
  if (!to || !existsSync(to)) return [];
  const former = new Set(cwd && !existsSync(standInFor(cwd)) ? [cwd] : []);
  for (const path of new Set(actions.flatMap(({ paths }) => paths))) {
    if (path.length > MAX_PATH_CHARS || !isAbsolute(path)) continue;
    if ([to, ...former].some((known) => isWithin(known, path)) || !isLost(dirname(path))) continue;
    const from = withAncestors(dirname(path)).findLast(
      (folder) => !existsSync(folder) && existsSync(to + path.slice(folder.length)),
    );
    if (from) former.add(from);
  }
  return [...former].map((from) => [from, to]);
}
