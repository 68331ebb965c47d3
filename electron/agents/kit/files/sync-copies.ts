// When two machines have written a session's file, file sync keeps one beside the other, with a mark after the id:
// `ID 2.jsonl`, `ID (conflicted copy …).jsonl`, `ID.sync-conflict-….jsonl`.
import type { SessionReader, SessionSource } from '../../agent.ts';
import { UUID } from './discovery.ts';
import { bytesOf } from './log-end.ts';
import { statOf } from './stamps.ts';

const MARKED_ID = new RegExp(String.raw`${UUID}([ .(-][^\\/]*)$`);
const EXTENSION = '.jsonl';
/** Enough to take in a record with a time or an id. */
const COMPARED_BYTES = 16 * 1024;

export function isCopyId(nativeId: string): boolean {
  return MARKED_ID.test(nativeId);
}

/** Without an original beside it, the file was only renamed. */
function originalOf(file: string): { original: string; originalSize: number; mark: string } | null {
  const stem = file.slice(0, -EXTENSION.length);
  const mark = file.endsWith(EXTENSION) && MARKED_ID.exec(stem)?.[1];
  if (!mark) return null;
  const original = stem.slice(0, -mark.length) + EXTENSION;
  const stats = statOf(original);
  return stats ? { original, originalSize: stats.size, mark } : null;
}

/** Logs only grow, so a copy whose end is at the same place in the original holds nothing more. */
export function isSpareCopy({ file }: SessionSource): boolean {
  const found = originalOf(file);
  if (!found) return false;
  const { original, originalSize } = found;
  const size = statOf(file)?.size ?? 0;
  if (size > originalSize) return false;
  const length = Math.min(size, COMPARED_BYTES);
  try {
    return bytesOf(file, length, size).equals(bytesOf(original, length, size));
  } catch {
    // Reading it will name the cause.
    return false;
  }
}

/** A copy's id has its mark too. Under one id, either file would hide the other's turns. */
export function markedId(nativeId: string, file: string): string {
  const mark = originalOf(file)?.mark;
  // Pi can be given any file name, and any id.
  return mark && file.includes(nativeId) && !nativeId.endsWith(mark) ? nativeId + mark : nativeId;
}

export function withCopyMark(file: string, reader: SessionReader): SessionReader {
  if (!originalOf(file)) return reader;
  return {
    async read() {
      const transcript = await reader.read();
      return transcript && { ...transcript, nativeId: markedId(transcript.nativeId, file) };
    },
  };
}
