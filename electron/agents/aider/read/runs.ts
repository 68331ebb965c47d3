// Finds the runs in a history file, which holds every run that Aider ever made in a project.
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const SLICE_BYTES = 1024 * 1024;
/** More than a header, so that one cut in two by a slice is whole in the next. */
const OVERLAP_BYTES = 64;
/** For Latin-1 text, where a position is a byte offset and the first group is a byte-order mark. */
const HEADER =
  /(?<=^|\n)(\xEF\xBB\xBF)?# aider chat started at (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?=[ \r]*(?:\n|$))/g;

export interface Run {
  /** Aider has no ids. This one follows from the file, the header and how many equal ones came before. */
  id: string;
  /** The header's local time; empty for text before the first header. */
  started: string;
  start: number;
  end: number;
}

interface Scan {
  inode: number;
  size: number;
  modifiedAt: number;
  runs: Run[];
}

type Header = Pick<Run, 'started' | 'start'>;

const scans = new Map<string, Scan>();

function headersBetween(fd: number, from: number, to: number): Header[] {
  const found: Header[] = [];
  const buffer = Buffer.allocUnsafe(Math.min(to - from, SLICE_BYTES + OVERLAP_BYTES));
  for (let offset = from; offset < to; offset += SLICE_BYTES) {
    const text = buffer.toString(
      'latin1',
      0,
      readSync(fd, buffer, 0, Math.min(buffer.length, to - offset), offset),
    );
    for (const { index, 2: started = '' } of text.matchAll(HEADER)) {
      const inSlice = index <= SLICE_BYTES && (index > 0 || offset === from);
      if (inSlice) found.push({ started, start: offset + index });
    }
  }
  return found;
}

function runsOf(file: string, headers: Header[], size: number): Run[] {
  const repeats = new Map<string, number>();
  return headers.map(({ started, start }, index) => {
    const repeat = repeats.get(started) ?? 0;
    repeats.set(started, repeat + 1);
    const id = createHash('sha256').update(`${file}\0${started}\0${repeat}`).digest('hex').slice(0, 16);
    return { id, started, start, end: headers[index + 1]?.start ?? size };
  });
}

/** A file that only grew is scanned from its last header. */
export function runsIn(file: string): Run[] {
  const fd = openSync(file, 'r');
  try {
    const { ino: inode, size, mtimeMs: modifiedAt } = fstatSync(fd);
    const earlier = scans.get(file);
    if (earlier?.inode === inode && earlier.size === size && earlier.modifiedAt === modifiedAt)
      return earlier.runs;

    const last = earlier?.inode === inode && earlier.size < size ? earlier.runs.at(-1) : undefined;
    const tail = last ? headersBetween(fd, last.start, size) : [];
    const grew = earlier && last && tail[0]?.start === last.start && tail[0].started === last.started;
    const headers = grew ? [...earlier.runs.slice(0, -1), ...tail] : headersBetween(fd, 0, size);
    // Aider writes a line break before each header, so a short start holds no run.
    if ((headers[0]?.start ?? size) > '\xEF\xBB\xBF\r\n'.length) headers.unshift({ started: '', start: 0 });
    const runs = runsOf(file, headers, size);
    scans.set(file, { inode, size, modifiedAt, runs });
    return runs;
  } finally {
    closeSync(fd);
  }
}
