import { randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { PiLog } from '../agents/pi/read/log.ts';
import { parseObject } from '../base/json.ts';
import { JsonlTail } from '../agents/kit/files/jsonl-tail.ts';
import { LineSplitter } from '../base/line-splitter.ts';

/** chokidar drops a change that comes within 50 ms of the one before, so each is followed by a second look. */
const SECOND_LOOK_MS = 70;

/** A Pi session file, followed as it grows. */
export class SessionFile {
  log = new PiLog();
  exists = false;
  private tail: JsonlTail<PiLog> | undefined;
  private watcher: FSWatcher | undefined;
  private secondLook: NodeJS.Timeout | undefined;

  /** Reads what is new. `log` becomes a new object when the file was replaced or has gone. */
  async read(path: string | null): Promise<void> {
    if (path !== null && path !== this.tail?.file) {
      await this.unwatch();
      this.tail = new JsonlTail(path, () => new PiLog());
    }
    if (path === null || !this.tail) return;
    let log: PiLog | undefined;
    try {
      log = await this.tail.read();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
    // When its file is deleted mid-turn, Pi goes on in one without a header, which it cannot open again.
    if (log?.header) this.log = log;
    else if (this.exists) this.log = new PiLog();
    this.exists = Boolean(log?.header);
  }

  /** Makes the next read start from the first byte. */
  forget(): void {
    this.tail = undefined;
  }

  watch(onChange: () => void): void {
    if (this.watcher || !this.tail || !this.exists) return;
    const changed = (): void => {
      onChange();
      clearTimeout(this.secondLook);
      this.secondLook = setTimeout(onChange, SECOND_LOOK_MS);
    };
    this.watcher = watch(this.tail.file, { ignoreInitial: true })
      .on('all', changed)
      .on('ready', onChange)
      .on('error', (error) => console.error(error));
  }

  async unwatch(): Promise<void> {
    const { watcher } = this;
    this.watcher = undefined;
    clearTimeout(this.secondLook);
    await watcher?.close();
  }

  /** Pi does not wait for the disk. We do, before giving up our own copy of a message. */
  async flush(): Promise<void> {
    if (!this.tail) return;
    const handle = await open(this.tail.file, 'r+');
    await handle.sync().finally(() => handle.close());
  }
}

function headerLine(id: string, cwd: string, more: object = {}): string {
  return `${JSON.stringify({ type: 'session', version: 3, id, timestamp: new Date().toISOString(), cwd, ...more })}\n`;
}

/** Pi keeps a session in memory until its first prompt, unless the file is there already. */
export async function createEmptySession(file: string, nativeId: string, cwd: string): Promise<void> {
  if (existsSync(file)) return;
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
  const partial = `${file}.partial`;
  try {
    await writeFile(partial, wholeLines(), { flush: true, mode: 0o600 });
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
  return { file, nativeId };
}
