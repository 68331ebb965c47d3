// Finds a project's `.env` files and their relatives. Programs load these unseen, and print their values when they fail.
import { type Dirent, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import { mainWorkTreeOf } from '../../base/linked-worktrees.ts';
import { isWithin, realFolder } from '../../base/paths.ts';
import { textOfBytes } from '../../base/text.ts';
import { gitRootOf } from '../../workspaces/roots.ts';
import { worktreeAt } from '../../workspaces/worktree-paths.ts';

const PRIVATE_NAME =
  /(?:^|[\\/])(?:\.env(?:rc)?(?:[.*_-][^\\/]*)?|[^\\/]+\.(?:env|pem|key|p12|pfx|tfvars)|\.(?:npmrc|netrc|pypirc|pgpass|git-credentials|flaskenv|secrets|dev\.vars(?:\.\w+)?)|id_(?:rsa|ed25519|ecdsa|dsa)|credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml))$/i;
/** It is written to be shared. */
const TEMPLATE = /[._-](?:example|sample|template|dist|defaults)\b[^\\/]*$/i;
/** Other people's code, and caches. They hold most of a project's folders. */
const FOREIGN_FOLDER =
  /^(?:node_modules|bower_components|site-packages|__pycache__|Pods|DerivedData|\.(?:git|hg|svn|jj|next|nuxt|svelte-kit|turbo|cache|gradle|tox|yarn|pnpm-store|terraform|dart_tool))$/;
/** Cargo, Python and others mark the folders that they fill. */
const FOREIGN_MARK = /^(?:CACHEDIR\.TAG|pyvenv\.cfg)$/;
export const MAX_FOLDERS = { repository: 20_000, other: 2_000 };
const MAX_FILE_BYTES = 1_000_000;
/** No system opens a longer one. */
export const MAX_PATH_CHARS = 4_096;

export interface TextFile {
  path: string;
  text: string;
}

export function hasPrivateName(path: string): boolean {
  return PRIVATE_NAME.test(path);
}

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path);
}

/** What is gone or closed to us holds nothing that we could hide. */
function orNothing<Item>(read: () => Item[]): Item[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function realPath(path: string): string | undefined {
  return orNothing(() => [realpathSync.native(path)])[0];
}

export function repositoryOf(folder: string): string | null {
  return folder.length > MAX_PATH_CHARS ? null : gitRootOf(folder, homedir());
}

/** Nearest first, so that a search which reaches its limit has seen the likeliest places. Links to folders are not followed. */
export function filesBelow(
  starts: string[],
  maxFolders: number,
  isWanted: (name: string, folder: string) => boolean,
  enters: (folder: string) => boolean = () => true,
): string[] {
  const folders = new Set(starts);
  const files: string[] = [];
  for (const folder of folders) {
    if (!enters(folder)) continue;
    const entries: Dirent[] = orNothing(() => readdirSync(folder, { withFileTypes: true }));
    const isForeign = !starts.includes(folder) && entries.some(({ name }) => FOREIGN_MARK.test(name));
    for (const entry of entries) {
      if (!entry.isDirectory()) {
        if (isWanted(entry.name, folder)) files.push(join(folder, entry.name));
      } else if (!isForeign && folders.size < maxFolders && !FOREIGN_FOLDER.test(entry.name))
        folders.add(folder + sep + entry.name);
    }
  }
  return files;
}

/** The smallest first, as far as `maxBytes` go. */
export function readFiles(paths: string[], maxBytes = Infinity): TextFile[] {
  const sized = paths.flatMap((path) =>
    orNothing(() => {
      // Password managers serve `.env` through a pipe, which would block us.
      const stats = statSync(path);
      return stats.isFile() && stats.size <= MAX_FILE_BYTES ? [{ path, size: stats.size }] : [];
    }),
  );
  let bytes = 0;
  return sized
    .sort((a, b) => a.size - b.size)
    .filter(({ size }) => (bytes += size) <= maxBytes)
    .flatMap(({ path }) => orNothing(() => [{ path, text: textOfBytes(readFileSync(path)) }]));
}

/** Its repository, the checkout that this is a worktree of, and the repositories around it, as a submodule has. */
function checkoutsOf(folder: string): string[] {
  const own = repositoryOf(folder);
  if (!own) return [];
  const outer = dirname(own) === own ? [] : checkoutsOf(dirname(own));
  return [own, repositoryOf(mainWorkTreeOf(own)) ?? own, ...outer];
}

/** Those of the whole project, which may have files that `workspace` lacks, and may outlive it. */
export function settingsFilesOf(workspace: string): TextFile[] {
  const folder = realFolder(workspace);
  const folders = [...new Set([folder, worktreeAt(workspace)?.project ?? folder])];
  const checkouts = new Set(folders.flatMap(checkoutsOf));
  const holdsHome = isWithin(folder, realFolder(homedir()));
  const maxFolders = checkouts.size * MAX_FOLDERS.repository || (holdsHome ? 1 : MAX_FOLDERS.other);
  return readFiles(filesBelow([...folders, ...checkouts], maxFolders, hasPrivateName));
}
