// Node's own compile cache is taken before a file runs, so it lacks every function that V8 compiles on first call.
// This one is taken afterwards, and spares a short command, or the app's launch, most of its compiling.
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { appFile } from './app-files.ts';
import { dataFolder } from './os/data-folder.ts';

/** Runs differ in what they call, so this many add to a cache. */
const LEARNING_RUNS = 6;

interface Cache {
  runs: number;
  code: Buffer;
}

/** A cache is the name of its build, one byte that counts its runs, and the code. V8 checks only a source's length. */
function readCache(file: string, build: Buffer): Cache | undefined {
  try {
    const bytes = readFileSync(file);
    if (!bytes.subarray(0, build.length).equals(build)) return undefined;
    return { runs: bytes.readUInt8(build.length), code: bytes.subarray(build.length + 1) };
  } catch {
    return undefined;
  }
}

function writeCache(file: string, build: Buffer, { runs, code }: Cache): void {
  const draft = `${file}.${crypto.randomUUID()}`;
  try {
    // Not recursive: a command must not be the one to create the data folder.
    if (!statSync(dirname(file), { throwIfNoEntry: false })) mkdirSync(dirname(file), 0o700);
    try {
      // Flushed, because V8 would run code that a power cut had damaged.
      writeFileSync(draft, Buffer.concat([build, Buffer.of(runs), code]), { mode: 0o600, flush: true });
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // The next run compiles again.
  }
}

/** Runs a CommonJS bundle of dist/. Each `command` has a cache of its own, which `keepCode` brings up to date. */
export function runBundle(
  name: string,
  command: string,
  beforeImport?: () => void,
): { exports: unknown; keepCode: () => void } {
  const filename = appFile('dist', name);
  const { size, mtimeMs } = statSync(filename);
  const build = Buffer.from(`${filename} ${size} ${mtimeMs}\n`);
  // An installed hook and a typed command may run on different runtimes, which would spoil each other's cache.
  const folder = process.env.NODE_COMPILE_CACHE || join(dataFolder(), 'compile-cache');
  const file = join(folder, `${command}-${process.versions.v8}`);
  const cache = readCache(file, build);
  const source = `(function (module, exports, require, importModule, __filename, __dirname) {${readFileSync(filename, 'latin1')}\n})`;
  const script = new Script(source, { filename, cachedData: cache?.code.length ? cache.code : undefined });
  const runs = cache && !script.cachedDataRejected ? cache.runs : 0;
  const keepCode = (): void => {
    // A first run migrates and indexes, and that code would be a burden to every later one.
    if (runs < LEARNING_RUNS)
      writeCache(file, build, { runs: runs + 1, code: runs ? script.createCachedData() : Buffer.alloc(0) });
  };

  const module = { exports: {} };
  const run = script.runInThisContext() as (...scope: unknown[]) => void;
  // `import()` does not work in cached code, so the bundle calls this one.
  const importModule = (path: string): Promise<unknown> => {
    beforeImport?.();
    return import(path);
  };
  run(module, module.exports, createRequire(filename), importModule, filename, dirname(filename));
  return { exports: module.exports, keepCode };
}
