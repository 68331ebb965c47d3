// Questions about a Pickle's folder.
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import fuzzysort from 'fuzzysort';
import { gitText } from './git.ts';

const MAX_WALKED_FILES = 20_000;
const MAX_MATCHES = 30;
/** fuzzysort keeps about 1 kB for each path, which makes the next keystroke fast. */
const FORGET_PATHS_MS = 60_000;

let forgetting: NodeJS.Timeout | undefined;

export async function gitBranchOf(cwd: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  const branch = await gitText(cwd, env, ['branch', '--show-current']);
  const name = branch === '' ? await gitText(cwd, env, ['rev-parse', '--short', 'HEAD']) : branch;
  return name?.trim() ?? null;
}

async function walk(cwd: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_WALKED_FILES) break;
    for (const entry of await readdir(posix.join(cwd, folder), { withFileTypes: true }).catch(() => [])) {
      if (!entry.isDirectory()) files.push(posix.join(folder, entry.name));
      else if (!entry.name.startsWith('.') && entry.name !== 'node_modules')
        folders.push(posix.join(folder, entry.name));
    }
  }
  return files;
}

/** Paths for `@` completion, best first. */
export async function findFiles(cwd: string, env: NodeJS.ProcessEnv, query: string): Promise<string[]> {
  const listing = await gitText(cwd, env, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const files = listing === null ? await walk(cwd) : [...new Set(listing.split('\0'))].filter(Boolean);
  if (!query) return files.sort((a, b) => a.length - b.length).slice(0, MAX_MATCHES);
  (forgetting ??= setTimeout(() => fuzzysort.cleanup(), FORGET_PATHS_MS).unref()).refresh();
  return fuzzysort.go(query, files, { limit: MAX_MATCHES, threshold: 0 }).map(({ target }) => target);
}
