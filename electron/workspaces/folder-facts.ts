// Questions about a Pickle's folder.
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { gitText } from './git.ts';

const MAX_WALKED_FILES = 20_000;
const MAX_MATCHES = 30;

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

function holdsInOrder(text: string, letters: string): boolean {
  let at = 0;
  for (const letter of letters) if ((at = text.indexOf(letter, at) + 1) === 0) return false;
  return true;
}

/** Paths for `@` completion, best first: by name, then by path, then by letters in order. */
export async function findFiles(cwd: string, env: NodeJS.ProcessEnv, query: string): Promise<string[]> {
  const listing = await gitText(cwd, env, ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const files = listing === null ? await walk(cwd) : [...new Set(listing.split('\0'))].filter(Boolean);
  const wanted = query.toLowerCase();
  const rank = (path: string): number => {
    const name = posix.basename(path);
    return [
      name.startsWith(wanted),
      name.includes(wanted),
      path.includes(wanted),
      holdsInOrder(path, wanted),
    ].indexOf(true);
  };
  return files
    .map((path) => ({ path, rank: rank(path.toLowerCase()) }))
    .filter((match) => match.rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, MAX_MATCHES)
    .map(({ path }) => path);
}
