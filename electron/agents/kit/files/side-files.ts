// The small files beside a log, and the folders that hold them.
import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { readFileSync } from 'node:fs';
import { contentsOf, stampOfStats } from './discovery.ts';
import { asObject, type JsonObject, parseObject } from '../../../base/json.ts';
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

/** Empty for a file that is missing or broken. The parser loads only when there is something to parse. */
export function sideYaml(file: string): JsonObject {
  const text = sideText(file);
  if (!text) return {};
  const { parseDocument } = createRequire(import.meta.url)('yaml') as typeof Yaml;
  return asObject(parseDocument(text, { schema: 'failsafe' }).toJS());
}
