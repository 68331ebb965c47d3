// A file's diff as lines, and where the comments on it go.
import type { ChangedFile, LineComment } from '../../../electron/api/model/changes.ts';
import { type DiffLine, isCode, parseDiff } from '../../diff/lines.ts';

const parsed = new WeakMap<ChangedFile, DiffLine[]>();

/** Parsed when first asked for, which for most files of a large change is never. */
export function linesOf(file: ChangedFile): DiffLine[] {
  const lines = parsed.get(file) ?? parseDiff(file.diff, file.path);
  parsed.set(file, lines);
  return lines;
}

/** The nearest line that still reads the same, since the Pickle may have gone on editing. -1 if there is none. */
export function placeOf({ code, line: number, isRemoved }: LineComment, file: ChangedFile): number {
  let [place, nearest] = [-1, Infinity];
  for (const [at, line] of linesOf(file).entries()) {
    if (line.text !== code || !isCode(line) || (line.kind === 'removed') !== isRemoved) continue;
    const distance = Math.abs((line.after ?? line.before ?? 0) - (number ?? 0));
    if (distance < nearest) [place, nearest] = [at, distance];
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
