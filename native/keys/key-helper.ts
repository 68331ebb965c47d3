// The key hook in a second, idle copy of the app. Electron as Node would not do: it has no Cocoa run loop.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Worker } from 'node:worker_threads';
import type { KeyInput } from './gestures.ts';
import { listenHere } from './key-source.ts';
import { complaintIn, END_WITH_INPUT, NO_COMPILE_CACHE, START_TIMEOUT_MS } from './trial-start.ts';

export const KEY_HELPER_FLAG = '--key-helper';

const STARTED = 'started';
const RESTART_MS = 1000;

/** The helper's side. It ends with its input, so also when the app is killed. */
export async function serveKeys(): Promise<void> {
  // An orderly stop can wait for the thread that asks for it.
  const end = (): void => void process.kill(process.pid, 'SIGKILL');
  process.stdout.on('error', end);
  try {
    await once(new Worker(END_WITH_INPUT, { eval: true }), 'message');
    await listenHere((input) => console.log(JSON.stringify(input)));
    console.log(STARTED);
  } catch (error) {
    process.stderr.write((error as Error).message, end);
  }
}

/** As `listenHere`. Rejects with the helper's complaint if it does not start. One that dies later is replaced. */
export function listenApart(
  [program, ...args]: [string, ...string[]],
  onInput: (input: KeyInput) => void,
): Promise<() => void> {
  const { promise, resolve, reject } = Promise.withResolvers<() => void>();
  let stop: () => void;

  function start(): void {
    const helper = spawn(program, [...args, KEY_HELPER_FLAG], {
      env: { ...process.env, ...NO_COMPILE_CACHE },
    });
    let isReplaced = false;
    let timer = setTimeout(() => helper.kill('SIGKILL'), START_TIMEOUT_MS);
    stop = () => {
      isReplaced = false;
      clearTimeout(timer);
      helper.kill('SIGKILL');
    };
    createInterface(helper.stdout).on('line', (line) => {
      if (line.startsWith('{"type"')) onInput(JSON.parse(line) as KeyInput);
      if (line !== STARTED) return;
      clearTimeout(timer);
      isReplaced = true;
      resolve(() => stop());
    });
    const errors = text(helper.stderr);
    helper.on('error', reject).on('close', (code, signal) => {
      clearTimeout(timer);
      void errors.then((stderr) => reject(new Error(complaintIn(stderr) || String(signal ?? code))));
      if (!isReplaced) return;
      // The end of a hold would never come.
      onInput({ type: 'other' });
      timer = setTimeout(start, RESTART_MS);
    });
  }

  start();
  return promise;
}
