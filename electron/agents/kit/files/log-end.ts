import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { asTime, parseObject } from '../../../base/json.ts';

/** Most logs end in a short record. */
const END_BYTES = [8 * 1024, 256 * 1024];

/** The last `bytes` before `end`, or before the file's end. */
export function bytesOf(file: string, bytes: number, end?: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    const from = Math.max(0, (end ?? fstatSync(descriptor).size) - bytes);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, bytes, from));
  } finally {
    closeSync(descriptor);
  }
}

/** The `timestamp` of a JSON Lines file's last record that has one. Null when its end does not tell. */
export function lastTimestampIn(file: string): number | null {
  try {
    for (const bytes of END_BYTES) {
      for (const line of bytesOf(file, bytes).toString().split('\n').reverse()) {
        const record = line ? parseObject(line) : {};
        // Cut or damaged, so it may be later than any before it.
        if (!record) break;
        const time = typeof record.timestamp === 'string' ? asTime(record.timestamp) : null;
        if (time !== null) return time;
      }
    }
  } catch {
    // Reading it will name the cause.
  }
  return null;
}
