// One tool call can change several files. Its diff then has a line before each, which says what became of it.
import type { ActionRow } from './session.ts';

const CHANGES = { 'Add File': 'added', 'Update File': 'changed', 'Delete File': 'deleted' } as const;
export type FileHeading = keyof typeof CHANGES | 'Move to';

/** Only after a line feed: a file's own text may hold other line breaks, and must not pass for a heading. */
const HEADING = /(?<=^|\n)@@ (Add File|Update File|Delete File|Move to): ([^\n]+)\n?/;

export interface EditedFile {
  path: string;
  change: (typeof CHANGES)[keyof typeof CHANGES];
  movedTo?: string;
  diff: string;
}

export function headingLine(heading: FileHeading, path: string): string {
  return `@@ ${heading}: ${path}`;
}

/** A lone file that is added or updated needs no heading: the row's path and the lines say it all. */
export function withoutLoneHeading(diff: string): string {
  const [, ...parts] = diff.split(HEADING);
  const [heading, , lines = ''] = parts;
  return parts.length === 3 && heading !== 'Delete File' ? lines : diff;
}

/** A diff without headings is all of the file at `path`. */
export function editedFiles({ diff = '', path = '' }: Pick<ActionRow, 'diff' | 'path'>): EditedFile[] {
  const [unheaded = '', ...parts] = diff.split(HEADING);
  const files: EditedFile[] =
    parts.length === 0 || unheaded ? [{ path, change: 'changed', diff: unheaded }] : [];
  for (let at = 0; at < parts.length; at += 3) {
    const [heading, named = '', lines = ''] = parts.slice(at, at + 3) as [FileHeading, string?, string?];
    const hunks = lines.replace(/\n$/, '');
    if (heading === 'Move to') Object.assign(files.at(-1) ?? {}, { movedTo: named, diff: hunks });
    else files.push({ path: named, change: CHANGES[heading], diff: hunks });
  }
  return files;
}
