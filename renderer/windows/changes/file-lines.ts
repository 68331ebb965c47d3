// A file's diff as lines, and where the comments on it go.
import type { ChangedFile, LineComment } from '../../../electron/api/model/changes.ts';
import { type DiffLine, isCode, parseDiff } from '../../diff/lines.ts';

const NEIGHBOURS = [-3, -2, -1, 1, 2, 3];

const parsed = new WeakMap<ChangedFile, DiffLine[]>();

/** Parsed when first asked for, which for most files of a large change is never. */
export function linesOf(file: ChangedFile): DiffLine[] {
  const lines = parsed.get(file) ?? parseDiff(file.diff, file.path);
  parsed.set(file, lines);
  return lines;
}

/**
 * The line that still reads the same, since the Pickle may have gone on editing. Of several, such as closing braces,
 * it is the one with most of the neighbours that it had in `former`, and then the nearest. -1 if there is none.
 */
export function placeOf(comment: LineComment, file: ChangedFile, former?: ChangedFile): number {
  const { code, line: number, isRemoved } = comment;
  const lines = linesOf(file);
  const was = former ? placeOf(comment, former) : -1;
  const formerLines = former && was >= 0 ? linesOf(former) : [];
  let [place, most, nearest] = [-1, 0, Infinity];
  for (const [at, line] of lines.entries()) {
    if (line.text !== code || !isCode(line) || (line.kind === 'removed') !== isRemoved) continue;
    const alike = NEIGHBOURS.filter(
      (by) => lines[at + by] && lines[at + by]?.text === formerLines[was + by]?.text,
    ).length;
    const distance = Math.abs((line.after ?? line.before ?? 0) - (number ?? 0));
    if (alike > most || (alike === most && distance < nearest))
      [place, most, nearest] = [at, alike, distance];
  }
  return place;
}

/** The line of the file that is closest to that line of its diff, or for its heading to its first change. */
export function numberAt(file: ChangedFile, at: number): number {
  const lines = linesOf(file);
  const from = at >= 0 ? at : lines.findIndex(({ kind }) => kind === 'added' || kind === 'removed');
  const numbers = lines.map((line) => (isCode(line) ? line.after : null));
  return numbers.slice(from).find(Boolean) ?? numbers.findLast(Boolean) ?? 1;
}
