// The only session files that we write ourselves: an empty one, and a copy.
import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { parseObject } from '../../../base/json.ts';
import { LineSplitter } from '../../../base/line-splitter.ts';
import type { SessionAddress } from '../../agent.ts';
import { writeWhole } from '../../kit/run/record-files.ts';

function headerLine(id: string, cwd: string, more: object = {}): string {
  return `${JSON.stringify({ type: 'session', version: 3, id, timestamp: new Date().toISOString(), cwd, ...more })}\n`;
}

/** Pi keeps a session in memory until its first prompt, unless the file is there already. */
export async function createEmptySession(file: string, nativeId: string, cwd: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, headerLine(nativeId, cwd), { flag: 'wx' });
}

/** Where Pi looks for a folder's sessions, as for `--continue`, unless it has been given one place for all. */
function folderNameFor(cwd: string): string {
  return `--${cwd.replace(/^[/\\]/, '').replace(/[/\\:]/g, '-')}--`;
}

/** Copies every whole entry of the source, which may still be growing, into a new session in `cwd`. */
export async function copySession(
  { file: source, cwd: from }: SessionAddress,
  cwd: string,
): Promise<{ file: string; nativeId: string }> {
  const nativeId = randomUUID();
  const beside = dirname(source);
  const isByFolder = from !== null && basename(beside) === folderNameFor(from);
  const folder = isByFolder ? join(dirname(beside), folderNameFor(cwd)) : beside;
  const file = join(folder, `${new Date().toISOString().replace(/[:.]/g, '-')}_${nativeId}.jsonl`);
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
