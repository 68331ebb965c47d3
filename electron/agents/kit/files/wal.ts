// The write-ahead log's layout: https://sqlite.org/fileformat2.html#walformat
import { closeSync, openSync, readSync } from 'node:fs';

const LITTLE_ENDIAN_MAGIC = 0x377f0682;
const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const PAGE_SIZES = [512, 1024, 2048, 4096, 8192, 16_384, 32_768, 65_536];

/** Whether SQLite would find a whole transaction in this log. */
export function holdsCommit(walFile: string): boolean {
  const fd = openSync(walFile, 'r');
  try {
    const fill = (bytes: Buffer): boolean => readSync(fd, bytes) === bytes.length;
    const header = Buffer.alloc(HEADER_BYTES);
    if (!fill(header)) return false;
    const [magic, pageSize] = [header.readUInt32BE(0), header.readUInt32BE(8)];
    if ((magic & ~1) !== LITTLE_ENDIAN_MAGIC || !PAGE_SIZES.includes(pageSize)) return false;

    let [first, second] = [0, 0];
    const sumsTo = (bytes: Buffer, expected: Buffer): boolean => {
      const word = (at: number): number => (magic & 1 ? bytes.readUInt32BE(at) : bytes.readUInt32LE(at));
      for (let at = 0; at < bytes.length; at += 8) {
        first = (first + word(at) + second) >>> 0;
        second = (second + word(at + 4) + first) >>> 0;
      }
      return first === expected.readUInt32BE(0) && second === expected.readUInt32BE(4);
    };
    if (!sumsTo(header.subarray(0, 24), header.subarray(24))) return false;

    const frame = Buffer.alloc(FRAME_HEADER_BYTES + pageSize);
    while (fill(frame) && frame.subarray(8, 16).equals(header.subarray(16, 24))) {
      const summed = Buffer.concat([frame.subarray(0, 8), frame.subarray(FRAME_HEADER_BYTES)]);
      if (!sumsTo(summed, frame.subarray(16))) return false;
      if (frame.readUInt32BE(4) > 0) return true;
    }
    return false;
  } finally {
    closeSync(fd);
  }
}
