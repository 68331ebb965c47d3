import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createZstdDecompress } from 'node:zlib';

/** A log's bytes from `start` on. Codex packs its old logs. */
export function unpacked(file: string, start: number = 0): AsyncIterable<Buffer> {
  const stored = createReadStream(file, { start });
  // A failure reaches the reader through the last stream.
  return file.endsWith('.zst') ? pipeline(stored, createZstdDecompress(), () => undefined) : stored;
}
