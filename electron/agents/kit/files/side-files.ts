// The small files beside a log, and the folders that hold them.
import { readFileSync } from 'node:fs';
import { contentsOf, stampOfStats } from './discovery.ts';
import { type JsonObject, parseObject } from '../../../base/json.ts';
import { MAX_RECORD_BYTES } from '../../../base/line-splitter.ts';
import { statOf } from './stamps.ts';

/** `depth` also ends a loop of links. */
export function filesUnder(folder: string, suffix: string, depth: number): string[] {
  const { files, folders } = contentsOf(folder, suffix);
  return depth > 0 ? files.concat(folders.flatMap((inner) => filesUnder(inner, suffix, depth - 1))) : files;
}

/** Changes with the file; empty when there is no regular file to read. */
export function stampOf(file: string): string {
  const stat = statOf(file);
  return stat?.isFile() && stat.size <= MAX_RECORD_BYTES ? stampOfStats(stat) : '';
}

/** Empty when the file is missing or unreadable: a session stands without it. */
export function sideText(file: string): string {
  try {
    return stampOf(file) && readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

export function sideObject(file: string): JsonObject {
  return parseObject(sideText(file)) ?? {};
}
