// For runners that copy a session's JSON Lines file.
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { JsonObject } from '../../../base/json.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';
import { addLine } from '../files/jsonl-tail.ts';
import { unpacked } from '../files/unpacked.ts';

const BATCH_CHARS = 1024 * 1024;

/** Every whole record of a file that may still be growing, from the byte `start` on. */
export async function* recordsIn(file: string, start: number = 0): AsyncGenerator<JsonObject> {
  const records: JsonObject[] = [];
  const sink = { add: (record: JsonObject) => records.push(record), skip: () => undefined };
  const lines = new LineSplitter({ line: (text) => addLine(sink, text), oversized: sink.skip }, Infinity);
  for await (const chunk of unpacked(file, start)) {
    lines.push(chunk);
    yield* records.splice(0);
  }
  addLine(sink, lines.unfinished());
  yield* records;
}

export function writeRecords(file: string, records: AsyncIterable<JsonObject>): Promise<void> {
  async function* batches(): AsyncGenerator<string> {
    let batch = '';
    for await (const record of records) {
      batch += `${JSON.stringify(record)}\n`;
      if (batch.length < BATCH_CHARS) continue;
      yield batch;
      batch = '';
    }
    yield batch;
  }
  return writeWhole(file, batches());
}

/** The file appears whole, and is on the disk, or does not appear. */
export async function writeWhole(file: string, text: AsyncIterable<string> | string): Promise<void> {
  const partial = `${file}.partial`;
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  try {
    await writeFile(partial, text, { flush: true, mode: 0o600 });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
