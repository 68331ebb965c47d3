import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { sep } from 'node:path';
import type { SessionSource } from '../../agent.ts';
import type { AgentId } from '../../../api/model/session.ts';
import { noteLook, noteStats } from './trail.ts';

/** For patterns that find a session's id in its file's name. */
export const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';
const FILE_STAMP = /^(\d+:[\d.]+|-)$/;
/** A copy from a Mac, by `tar` or to another file system, puts such a file beside each one. */
const MAC_ATTRIBUTES = '._';
const IF_PRESENT = { throwIfNoEntry: false } as const;

/** Changes whenever the file is written, made or removed. */
export function stampOfStats(stats: Stats | undefined): string {
  return stats ? `${stats.size}:${stats.mtimeMs}` : '-';
}

function entriesOf(folder: string): Dirent[] {
  noteLook(folder);
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // A missing or unreadable folder must not hide its neighbours.
    return [];
  }
}

/** The folders, and the files that end in `suffix`. A link counts as both: people move large histories to another disk. */
export function contentsOf(folder: string, suffix: string): { folders: string[]; files: string[] } {
  const base = folder.endsWith(sep) ? folder : folder + sep;
  const folders: string[] = [];
  const files: string[] = [];
  for (const entry of entriesOf(folder)) {
    const isFolder = entry.isDirectory();
    const isLink = !isFolder && entry.isSymbolicLink();
    // A watch on this folder would not hear of a write to the link's target.
    if (isLink) noteLook(base + entry.name);
    if (isFolder || isLink) folders.push(base + entry.name);
    if (!isFolder && entry.name.endsWith(suffix) && !entry.name.startsWith(MAC_ATTRIBUTES))
      files.push(base + entry.name);
  }
  return { folders, files };
}

export function foldersIn(folder: string): string[] {
  return contentsOf(folder, '').folders;
}

export function filesIn(folder: string, suffix: string): string[] {
  return contentsOf(folder, suffix).files;
}

/** The source for a session kept in `file` and any companions; null unless `file` is a regular file. */
export function fileSource(agent: AgentId, file: string, companions: string[] = []): SessionSource | null {
  try {
    const stats = statSync(file, IF_PRESENT);
    if (!stats?.isFile()) {
      noteStats(file, stats);
      return null;
    }
    let stamp = stampOfStats(stats);
    let modifiedAt = stats.mtimeMs;
    for (const path of companions) {
      const companion = statSync(path, IF_PRESENT);
      stamp += `,${stampOfStats(companion)}`;
      modifiedAt = Math.max(modifiedAt, companion?.mtimeMs ?? 0);
    }
    return { agent, key: file, file, watch: [file, ...companions], stamp, modifiedAt };
  } catch {
    return null;
  }
}

/**
 * A source from `fileSource` as it stands now, with whatever its agent added to the stamp.
 * Null for any other, and for one that is gone: then only the agent's `discover` can tell.
 */
export function restamp(source: SessionSource): SessionSource | null {
  const { agent, key, file, watch } = source;
  const parts = source.stamp.split(',');
  if (key !== file || !watch.every((_, at) => FILE_STAMP.test(parts[at] ?? ''))) return null;
  const fresh = fileSource(agent, file, watch.slice(1));
  return fresh && { ...source, ...fresh, stamp: [fresh.stamp, ...parts.slice(watch.length)].join() };
}
