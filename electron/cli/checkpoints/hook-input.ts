// A hook's payload. Read from the descriptor, because setting up `process.stdin` would add an eighth to the hook.
import { read } from 'node:fs';

const MAX_BYTES = 32 * 2 ** 20;
const CHUNK_BYTES = 64 * 1024;
/** For a caller that leaves our input open. */
const SILENCE_MS = 2_000;
const RETRY_MS = 2;

export interface Input {
  text: string;
  /** A read is still waiting, and Node cannot exit before it returns: see `abandonInput`. */
  isOpen: boolean;
}

/** Null when the input has gone silent without ending. */
function nextChunk(): Promise<Buffer | null> {
  return new Promise((resolve, reject) => {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    // On a busy machine the timer can be due before input that is already there has been handed over.
    const silence = setTimeout(() => setImmediate(resolve, null), SILENCE_MS);
    const attempt = (): void =>
      read(0, buffer, 0, CHUNK_BYTES, null, (error, bytes) => {
        if (error?.code === 'EAGAIN') return void setTimeout(attempt, RETRY_MS).unref();
        clearTimeout(silence);
        if (error) reject(error);
        else resolve(buffer.subarray(0, bytes));
      });
    attempt();
  });
}

export async function readInput(): Promise<Input> {
  const chunks: Buffer[] = [];
  for (let bytes = 0; bytes <= MAX_BYTES;) {
    const chunk = await nextChunk();
    if (!chunk?.length) return { text: Buffer.concat(chunks).toString(), isOpen: !chunk };
    chunks.push(chunk);
    bytes += chunk.length;
  }
  throw new Error(`The payload is over ${MAX_BYTES / 2 ** 20} MiB.`);
}

/** Exits 0 at once, by becoming a program that does. */
export function abandonInput(): void {
  process.execve?.('/bin/sh', ['sh', '-c', ':']);
}
