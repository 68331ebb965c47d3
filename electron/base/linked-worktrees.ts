import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { realFolder } from './paths.ts';

/** Read from git's own links, since a process for each question would be slow. `root` itself, unless it is linked. */
export function mainWorkTreeOf(root: string): string {
  const linkIn = (folder: string, name: string): string =>
    realFolder(resolve(folder, readFileSync(join(folder, name), 'utf8').replace('gitdir:', '').trim()));
  try {
    const own = linkIn(root, '.git');
    const shared = linkIn(own, 'commondir');
    // Any folder can name a repository. That repository has to name it too.
    if (dirname(dirname(own)) !== shared || dirname(linkIn(own, 'gitdir')) !== root) return root;
    return basename(shared) === '.git' ? dirname(shared) : shared;
  } catch {
    return root;
  }
}
