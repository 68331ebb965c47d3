import { MessageChannel, Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { Refusal } from '../../electron/api/language.ts';
import { connectThread } from '../../native/workers/calls.ts';
import { OnDemandWorker } from '../../native/workers/on-demand.ts';

test('a refusal crosses with its phrase, and SQLite’s error with its message', async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  const methods = {
    refuse: () => Promise.reject(new Refusal('No session has the id {{id}}.', { id: 'x' })),
    fail: () => new Sqlite(':memory:').exec('nonsense'),
  };
  connectThread(port1, methods);
  const calls = connectThread<typeof methods>(port2);
  await expect(calls.refuse()).rejects.toMatchObject({ phrase: { values: { id: 'x' } } });
  await expect(calls.fail()).rejects.toThrow('syntax error');
});

test('a thread that dies fails its call with the cause, and the next call gets a new one', async () => {
  const scripts = ['throw new Error("No memory")', 'process.exit(3)'];
  const thread = new OnDemandWorker<{ work(): void }>(() => new Worker(scripts.shift()!, { eval: true }), 0);
  await expect(thread.use((calls) => calls.work())).rejects.toThrow('No memory');
  await expect(thread.use((calls) => calls.work())).rejects.toThrow('exit code 3');
});
