// The only session files that we write ourselves: an empty one, and a copy.
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parseObject } from '../../../base/json.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';
import { writeWhole } from '../../kit/run/record-files.ts';

function headerLine(id: string, cwd: string, more: object = {}): string {
  return `${JSON.stringify({ type: 'session', version: 3, id, timestamp: new Date().toISOString(), cwd, ...more })}\n`;
}

/** Pi keeps a session in memory until its first prompt, unless the file is there already. */
export async function createEmptySession(file: string, nativeId: string, cwd: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, headerLine(nativeId, cwd), { flag: 'wx' });
}

/** Copies every whole entry into a new session beside the source, which may still be growing. */
export async function copySession(source: string, cwd: string): Promise<{ file: string; nativeId: string }> {
  const nativeId = randomUUID();
  const file = join(dirname(source), `${new Date().toISOString().replace(/[:.]/g, '-')}_${nativeId}.jsonl`);
  let headed = false;
  const copyOf = (line: string): string => {
    const record = parseObject(line);
    if (!record) return '';
    if (headed) return `${line.trim()}\n`;
    headed = true;
    return headerLine(nativeId, cwd, { version: record.version, parentSession: source });
  };
  async function* wholeLines(): AsyncGenerator<string> {
    const lines: string[] = [];
    const splitter = new LineSplitter(
      { line: (line) => lines.push(copyOf(line)), oversized: () => undefined },
      Infinity,
    );
    for await (const chunk of createReadStream(source)) {
      splitter.push(chunk as Buffer);
      yield lines.splice(0).join('');
    }
    yield copyOf(splitter.unfinished());
  }
  await writeWhole(file, wholeLines());
  return { file, nativeId };
}
