// Reads a diff, as agents record them and as the host makes them, into the lines to draw.
import { spelledOut } from '../../electron/api/wording/question-words.ts';

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/;
const GIT_HEADER = /^(diff --git |index |(new|deleted) file mode |similarity index |rename (from|to) )/;
const FILE_NAME = /^\S+\.\w+$/;
/** Lines are coloured this many at a time, which bounds what one frame of scrolling can cost. */
const PASSAGE_LINES = 60;

export interface CodeLine {
  kind: 'same' | 'added' | 'removed';
  text: string;
  /** Its number on each side, where the diff says. */
  before: number | null;
  after: number | null;
  /** The lines that it is coloured with, and the file that tells their language. */
  passage: { path: string; lines: CodeLine[] };
  /** The unbroken run of removed and added lines that it is part of. */
  run: CodeLine[] | null;
}

/** A `gap` stands for lines that are left out. */
export interface Remark {
  kind: 'file' | 'gap' | 'note';
  text: string;
}

export type DiffLine = CodeLine | Remark;

export function isCode(line: DiffLine): line is CodeLine {
  return 'passage' in line;
}

/** Carriage returns are noise, unless they are what changed. */
function withoutPlainReturns(diff: string): string {
  if (!diff.includes('\r')) return diff;
  const [removed, added] = [/^-.*\r\n/m.test(diff), /^\+.*\r(\n|$)/m.test(diff)];
  const hasChanged = removed !== added && /^-/m.test(diff) && /^\+/m.test(diff);
  return hasChanged ? diff : diff.replace(/\r(?=\n|$)/g, '');
}

/** Only with `hasHeaders` is any line left out: elsewhere `--- x` is the removal of `-- x`. */
export function parseDiff(diff: string, path: string = '', hasHeaders: boolean = false): DiffLine[] {
  const lines: DiffLine[] = [];
  let passage: CodeLine['passage'] = { path, lines: [] };
  let run: CodeLine[] = [];
  let next: { before: number; after: number } | null = null;
  let leftInHunk = 0;
  let oldName = '';

  const remark = (kind: Remark['kind'], text: string, file: string = passage.path): void => {
    const isAtTop = lines.length === 0 || lines.at(-1)?.kind === 'file';
    if (kind !== 'gap' || text || !isAtTop) lines.push({ kind, text });
    passage = { path: file, lines: [] };
    run = [];
  };

  const code = (kind: CodeLine['kind'], text: string): void => {
    if (passage.lines.length >= PASSAGE_LINES) passage = { path: passage.path, lines: [] };
    const before = next && kind !== 'added' ? next.before++ : null;
    const after = next && kind !== 'removed' ? next.after++ : null;
    const line = { kind, text, before, after, passage, run: kind === 'same' ? null : run };
    if (line.run) run.push(line);
    else if (run.length > 0) run = [];
    leftInHunk -= kind === 'same' ? 2 : 1;
    passage.lines.push(line);
    lines.push(line);
  };

  for (const text of spelledOut(withoutPlainReturns(diff)).replace(/\n$/, '').split('\n')) {
    const mayBeHeader = hasHeaders && leftInHunk <= 0;
    if (mayBeHeader && GIT_HEADER.test(text)) continue;
    if (mayBeHeader && text.startsWith('--- ')) oldName = text.slice(4);
    else if (mayBeHeader && text.startsWith('+++ ')) {
      const name = (text === '+++ /dev/null' ? oldName : text.slice(4)).replace(/^[ab]\//, '');
      remark('file', name, name);
    } else if (text.startsWith('@@')) {
      const [, before, removed = 1, after, added = 1, heading = text.slice(2).trim()] = HUNK.exec(text) ?? [];
      next = before && after ? { before: Number(before), after: Number(after) } : null;
      leftInHunk = next ? Number(removed) + Number(added) : 0;
      // An edit of several files names each this way.
      if (!next && FILE_NAME.test(heading)) remark('file', heading, heading);
      else remark('gap', heading);
    } else if (text.startsWith('+')) code('added', text.slice(1));
    else if (text.startsWith('-')) code('removed', text.slice(1));
    else if (text.startsWith(' ')) code('same', text.slice(1));
    else if (text.startsWith('\\ ')) lines.push({ kind: 'note', text: text.slice(2) });
    else if (text) {
      // Lines may have been clipped away here, so the count is lost.
      next = null;
      remark('note', text);
    }
  }
  return lines;
}

/** How many digits the gutter needs. */
export function digitsOf(lines: readonly DiffLine[]): number {
  let highest = 0;
  for (const line of lines) if (isCode(line)) highest = Math.max(highest, line.before ?? 0, line.after ?? 0);
  return highest === 0 ? 0 : String(highest).length;
}
