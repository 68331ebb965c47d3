// When two machines have written a session's file, file sync keeps one beside the other, with a mark after the id:
// `ID 2.jsonl`, `ID (conflicted copy …).jsonl`, `ID.sync-conflict-….jsonl`.
import type { SessionReader, SessionSource } from '../../agent.ts';
import { bytesOf } from './log-end.ts';
import { statOf } from './stamps.ts';

const MARKED = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}([ .(-][^\\/]*)\.jsonl$/;
/** Enough to take in a record with a time or an id. */
const COMPARED_BYTES = 16 * 1024;

/** Empty for a file that has the name that its agent gave it. */
export function copyMarkOf(file: string): string {
  return MARKED.exec(file)?.[1] ?? '';
}

/** Logs only grow, so a copy whose end is at the same place in the original holds nothing more. */
export function isSpareCopy({ file }: SessionSource): boolean {
  const mark = copyMarkOf(file);
  if (!mark) return false;
  const original = `${file.slice(0, -`${mark}.jsonl`.length)}.jsonl`;
  const [size = 0, originalSize = -1] = [file, original].map((one) => statOf(one)?.size);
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
export function withCopyMark(file: string, reader: SessionReader): SessionReader {
  const mark = copyMarkOf(file);
  if (!mark) return reader;
  return {
    async read() {
      const transcript = await reader.read();
      // Pi can be given any file name, and any id.
      if (!transcript || !file.includes(transcript.nativeId) || transcript.nativeId.endsWith(mark))
        return transcript;
      return { ...transcript, nativeId: transcript.nativeId + mark };
    },
  };
}
