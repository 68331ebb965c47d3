import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';

export const START_TIMEOUT_MS = 10_000;
const STARTED = 'started';

/**
 * A script for a thread that ends the process with its input, even while the library holds up the main one.
 * Wait for its message: no thread can start while the library is loading, and that is where it may hang.
 */
export const END_WITH_INPUT = `
require('node:worker_threads').parentPort.postMessage(null);
try {
  require('node:fs').readFileSync(0);
} finally {
  process.kill(process.pid, 'SIGKILL');
}`;

/** For a process with that thread. Node saves its compile cache before a kill, and would wait for the library there. */
export const NO_COMPILE_CACHE = { NODE_DISABLE_COMPILE_CACHE: '1' };

// It kills itself because an orderly stop on macOS can wait for a main run loop, which plain Node lacks.
const SCRIPT = `
const { writeSync } = require('node:fs');
const { Worker } = require('node:worker_threads');
new Worker(process.argv[2], { eval: true, execArgv: [] }).once('message', () => {
  try {
    require(process.argv[1]).uIOhook.start();
    writeSync(1, '${STARTED}');
  } catch (error) {
    writeSync(2, error.message);
  }
  process.kill(process.pid, 'SIGKILL');
});`;

/** The library's lines begin with a function and a line number. */
export function complaintIn(stderr: string): string {
  return stderr
    .replace(/^\w+ \[\d+\]: /gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * When uiohook cannot start, it often aborts or deadlocks its process instead of throwing.
 * So a throwaway process tries first. Rejects with that process's complaint.
 */
export function trialStart(): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile(
      process.execPath,
      ['-e', SCRIPT, createRequire(import.meta.url).resolve('uiohook-napi'), END_WITH_INPUT],
      {
        cwd: tmpdir(),
        env: { ...process.env, ...NO_COMPILE_CACHE, ELECTRON_RUN_AS_NODE: '1' },
        timeout: START_TIMEOUT_MS,
        killSignal: 'SIGKILL',
        windowsHide: true,
      },
      (error, stdout, stderr) => {
        if (stdout === STARTED) resolve();
        else reject(new Error(complaintIn(stderr) || String(error?.signal ?? error?.code)));
      },
    );
  });
}
