// Files that change because git checks out other commits are the branch's, whoever asked for it.
import { createReadStream, existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { TreePath } from '../entry.ts';
import { git } from '../../git.ts';

const BRINGS_IN_COMMITS = /^(\w+) (\w+) [^\t\n]* (\d+) \S+\t(?:checkout|pull|merge|rebase)\b/gm;

/** Room for many more entries than one command makes. */
const RECENT_BYTES = 16_384;

/** A place in the log of `HEAD`. */
export interface HeadMark {
  /** Null in a reftable repository, which keeps it in no file of its own. */
  log: string | null;
  size: number;
}

function sizeOf(log: string): number {
  return statSync(log, { throwIfNoEntry: false })?.size ?? 0;
}

/** In the form of the file, oldest first. */
async function reftableLog(root: string, env: NodeJS.ProcessEnv): Promise<string> {
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--date=unix', '--format=%H %gd %gs', 'HEAD'];
  const listing = String(await git(root, env, [...args, '--']).catch(() => ''));
  const entries = [...listing.matchAll(/^(\w+) HEAD@\{(\d+)\} (\w*)/gm)].reverse();
  return entries
    .map(([, to, seconds, verb], at) => `${entries[at - 1]?.[1] ?? to} ${to} - ${seconds} +0000\t${verb}\n`)
    .join('');
}

/** What the log has gained since the mark, which then moves up. */
async function logSince(root: string, env: NodeJS.ProcessEnv, mark: HeadMark): Promise<string> {
  const start = mark.size;
  if (mark.log === null) {
    const whole = await reftableLog(root, env);
    mark.size = whole.length;
    return whole.slice(start);
  }
  mark.size = sizeOf(mark.log);
  return mark.size > start ? text(createReadStream(mark.log, { start })) : '';
}

export async function markHead(root: string, env: NodeJS.ProcessEnv): Promise<HeadMark | null> {
  const named = await git(root, env, ['rev-parse', '--git-path', 'logs/HEAD']).catch(() => null);
  const log = named && resolve(root, named.toString().slice(0, -1));
  if (!log) return null;
  return existsSync(resolve(log, '../../reftable'))
    ? { log: null, size: (await reftableLog(root, env)).length }
    : { log, size: sizeOf(log) };
}

/** The paths that such moves have changed since the mark, which then moves up. */
export async function pathsMovedSince(
  root: string,
  env: NodeJS.ProcessEnv,
  mark: HeadMark,
  notBefore: number = 0,
): Promise<TreePath[]> {
  const moves = [...(await logSince(root, env, mark)).matchAll(BRINGS_IN_COMMITS)];
  if (moves.length === 0) return [];
  const listings: string[] = [];
  for (const [, from = '', to = '', seconds] of moves) {
    if (Number(seconds) < Math.floor(notBefore / 1000)) continue;
    // Before the first commit there is nothing to compare with.
    const listing = await git(root, env, ['diff-tree', '-r', '-z', '--name-only', from, to]).catch(
      () => null,
    );
    listings.push(listing?.toString('latin1') ?? '');
  }
  return listings.join('').split('\0');
}

/** The same since a time, for when nobody made a mark then. */
export function pathsMovedAfter(
  root: string,
  env: NodeJS.ProcessEnv,
  { log, size }: HeadMark,
  time: number,
): Promise<TreePath[]> {
  return pathsMovedSince(root, env, { log, size: Math.max(0, size - RECENT_BYTES) }, time);
}
