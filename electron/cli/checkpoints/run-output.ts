// Passes a command's output on unchanged while keeping its end as evidence.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, fstatSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const KEPT_BYTES = 64 * 1024;
/** How long a process that the command left behind may hold its output before we stop listening. */
const LINGER_MS = 200;

type Destination = typeof process.stdout | typeof process.stderr;

/** A real pipe: Node's own are sockets, on which a command cannot open /dev/stdout. Null where none can be made. */
function makePipe(): { readEnd: number; writeEnd: number } | null {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), 'pickle-run-'));
    const path = join(folder, 'pipe');
    execFileSync('/usr/bin/mkfifo', [path], { stdio: 'ignore' });
    const readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { readEnd, writeEnd: openSync(path, 'w') };
  } catch {
    return null;
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

function isSameFile(a: Destination, b: Destination): boolean {
  const [first, second] = [fstatSync(a.fd), fstatSync(b.fd)];
  return first.dev === second.dev && first.ino === second.ino;
}

export class OutputTap {
  /** The command's standard output and standard error. */
  readonly descriptors: [number, number];
  bytes = 0;
  /** Why some of the output could not be passed on. A reader that leaves is no failure. */
  failure: Error | undefined;
  private kept: Buffer = Buffer.alloc(0);
  private readonly taps: { source: Socket; writeEnd: number; destination: Destination }[] = [];

  /** Streams that end in one place share a pipe, which keeps their order. */
  constructor(stdout: Destination) {
    const first = this.tap(stdout);
    this.descriptors = [first, isSameFile(stdout, process.stderr) ? first : this.tap(process.stderr)];
  }

  text(): string {
    return this.kept.toString();
  }

  /** Call once the command has its own copies of the descriptors. */
  release(): void {
    for (const { writeEnd } of this.taps) closeSync(writeEnd);
  }

  async drain(): Promise<void> {
    for (const { source, destination } of this.taps) {
      const closed = new Promise((resolve) => source.once('close', resolve));
      for (let first = true; !source.destroyed && (first || destination.writableNeedDrain); first = false) {
        await Promise.race([closed, sleep(LINGER_MS, null, { ref: false })]);
        await new Promise(setImmediate);
      }
      if (!source.destroyed) {
        // A server that the command started must not lose its output when we exit.
        spawn('/bin/cat', { stdio: [source, destination.fd, 'ignore'] }).unref();
        source.destroy();
      }
      if (destination instanceof Socket) await new Promise((resolve) => destination.write('', resolve));
    }
  }

  /** A terminal is left to the command, which would otherwise drop its colours and prompts. */
  private tap(destination: Destination): number {
    const pipe = destination.isTTY ? null : makePipe();
    if (!pipe) return destination.fd;
    const source = new Socket({ fd: pipe.readEnd, writable: false });
    // The command must find out as it would without us, and we must outlive it.
    const stop = (error: NodeJS.ErrnoException): void => {
      if (error.code !== 'EPIPE') this.failure ??= error;
      source.destroy();
    };
    destination.removeAllListeners('error');
    destination.on('error', stop);
    // Node's stream for a file says nothing when only a part of a chunk fits.
    const { fd } = destination;
    const writeWhole = (chunk: Buffer): void => {
      try {
        writeFileSync(fd, chunk);
      } catch (error) {
        stop(error as Error);
      }
    };
    if (destination instanceof Socket) source.pipe(destination, { end: false });
    else source.on('data', writeWhole);
    source.on('data', (chunk: Buffer) => {
      this.bytes += chunk.length;
      this.kept = Buffer.concat([this.kept, chunk]).subarray(-KEPT_BYTES);
    });
    this.taps.push({ source, writeEnd: pipe.writeEnd, destination });
    return pipe.writeEnd;
  }
}
