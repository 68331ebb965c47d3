// Questions about a Pickle's folder.
import { execFile } from 'node:child_process';
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { promisify } from 'node:util';

const MAX_WALKED_FILES = 20_000;
const MAX_MATCHES = 30;

async function git(cwd: string, env: NodeJS.ProcessEnv, ...args: string[]): Promise<string> {
  // A repository's own settings can name a monitor program, which listing files would run.
  const options = { cwd, env, maxBuffer: 64 * 1024 * 1024, timeout: 5000 };
  return (await promisify(execFile)('git', ['-c', 'core.fsmonitor=false', ...args], options)).stdout;
}

export async function gitBranchOf(cwd: string, env: NodeJS.ProcessEnv): Promise<string | null> {
  try {
    return (
      (await git(cwd, env, 'branch', '--show-current')) ||
      (await git(cwd, env, 'rev-parse', '--short', 'HEAD'))
    ).trim();
  } catch {
    return null;
  }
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
  const files = await git(cwd, env, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').then(
    (listing) => [...new Set(listing.split('\0'))].filter(Boolean),
    () => walk(cwd),
  );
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
