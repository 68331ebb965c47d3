// Gemini's records do not name their working folder; the folder that holds them does.
import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { sideObject, sideText } from '../../kit/files/side-files.ts';

const MAX_PATH_CHARS = 1024;

/** Older versions name a project's folder by the SHA-256 of its path. */
export function isHashed(project: string): boolean {
  return /^[0-9a-f]{64}$/.test(basename(project));
}

export function pathsNamedIn(session: JsonObject): string[] {
  return asObjects(session.messages)
    .flatMap((message) => asObjects(message.toolCalls))
    .flatMap(({ args, resultDisplay }) => {
      const { file_path, absolute_path, path } = asObject(args);
      return asString(asObject(resultDisplay).filePath ?? file_path ?? absolute_path ?? path) ?? [];
    });
}

function withAncestors(path: string): string[] {
  return [
    path,
    ...[...path.slice(0, MAX_PATH_CHARS).matchAll(/[\\/]/g)].map(({ index }) => path.slice(0, index)),
  ];
}

/** `hints` are paths that may lie in the project, to try against a hash. */
export function workingFolder(project: string, hints: readonly string[]): string | null {
  const marked = sideText(join(project, '.project_root')).trim();
  if (marked) return marked;
  const name = basename(project);
  const registered = asObject(sideObject(join(project, '../../projects.json')).projects);
  const paths = Object.keys(registered);
  if (!isHashed(project)) return paths.find((path) => registered[path] === name) ?? null;
  const candidates = new Set([...paths, ...hints].flatMap(withAncestors));
  return [...candidates].find((path) => createHash('sha256').update(path).digest('hex') === name) ?? null;
}
