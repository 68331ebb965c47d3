// Seeded sequences of what a person and bad luck can do to one Pickle.
// PICKLE_SOAK=1 plays many more, with more kills. FUZZ_SEED chooses others.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import type { HostClient } from '../../electron/host/transport/socket-client.ts';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked, isAlive } from '../../native/os/processes.ts';
import { entriesOf, promptsIn, type World } from './world.ts';

const SEED = Number(process.env.FUZZ_SEED ?? 2026);
export const IS_SOAK = Boolean(process.env.PICKLE_SOAK);
const KILLS = IS_SOAK ? 12 : 2;

/** The agent of a host that was just killed is “another program” until it has left. */
const REFUSALS =
  /not running|still running|already|no session file yet|stopped unexpectedly|does not name|no snapshot|does not offer|no rewind point|no longer waiting|did not start \(SIGKILL|stopped answering|Another program/;
const HOST_GONE = 'The host stopped before it answered.';

const WEIGHTS = {
  send: 5,
  steer: 3,
  followUp: 5,
  hold: 3,
  release: 3,
  progress: 6,
  stop: 2,
  resume: 4,
  compact: 2,
  rewind: 1,
  sync: 1,
  edit: 2,
  remove: 1,
  pullBack: 1,
  archive: 1,
  kill: KILLS,
  killDuring: KILLS,
};
const operations = fc.array(
  fc.tuple(
    fc.oneof(...Object.entries(WEIGHTS).map(([name, weight]) => ({ weight, arbitrary: fc.constant(name) }))),
    fc.nat(),
  ),
  { minLength: 35, maxLength: 45 },
);
const numberOf = (text: string) => Number(/^m(\d+)/.exec(text)![1]);

function parentOf(pid: number) {
  try {
    return Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
  } catch {
    return undefined;
  }
}

/** A host in a process of its own. */
export interface Rig {
  call: HostClient['call'];
  pid: number;
  kill(): Promise<unknown>;
  /** What else of it can be killed, given the Pickle's id. */
  parts?: Record<string, (id: string) => Promise<boolean>>;
}

export async function sequences(numRuns: number) {
  const sampled = await fc.sample(operations, { seed: SEED, numRuns });
  return sampled.map((steps, run) => ({ seed: SEED, run, steps }));
}

/** Fails if an acknowledged message is lost, doubled or reordered, the file is damaged, or a process is left running. */
export async function survive(world: World, steps: [string, number][], start: () => Promise<Rig>) {
  const { model } = world;
  execFileSync('git', ['init', '-q'], { cwd: world.project, env: world.env });
  let host = await start();
  const { id } = await host.call('create', { cwd: world.project, agent: world.agent });
  const ourProcesses = () => findMarked(`${PICKLE_VARIABLE}=${id}`);

  /** Acknowledged messages that must reach the file, by number, with their latest text. */
  const owed = new Map<number, string>();
  /** Pairs [a, b] where a must be delivered before b. */
  const orders: [number, number][] = [];
  let count = 0;
  const kills: Record<string, number> = {};
  const queue = async () => (await host.call('queue', { id })).queue;
  let isKillingHost = false;
  const wentWithHost = (error: Error) => isKillingHost && error.message === HOST_GONE;
  /** A guard may refuse; anything else is a fault. */
  const allowed = (request: Promise<unknown>) =>
    request.then(
      () => true,
      (error) => {
        if (!wentWithHost(error)) expect(error.message).toMatch(REFUSALS);
        return false;
      },
    );

  /** Every prompt that the conversation has held, in order. Only Pi's file keeps those that a rewind has left. */
  const seen = new Set<string>();
  async function look() {
    const { messages, questions } = await host.call('show', { id });
    const prompts = messages.filter(({ role }) => role === 'user');
    expect(prompts.map(({ text }) => text)).toEqual([...new Set(prompts.map(({ text }) => text))]);
    for (const { text } of prompts) seen.add(text);
    return { prompts, questions };
  }
  /** Gemini forgets a stopped turn. Its prompt stays on show and waits again, where the person may change or drop it. */
  const returned = new Set<string>();
  async function noteReturned() {
    if (world.agent !== 'gemini') return;
    const [items] = await Promise.all([queue(), look()]);
    for (const { text, paused } of items) if (paused && seen.has(text)) returned.add(text);
  }
  async function release() {
    model.release();
    for (const { id: questionId, kind, options } of (await look()).questions)
      await allowed(host.call('answer', { id, questionId, value: kind === 'select' ? options![0] : true }));
  }

  async function send(mode?: 'steer' | 'followUp', directive = '') {
    const text = `m${++count}${directive}`;
    const before = await queue();
    await host.call('send', { id, text, mode });
    owed.set(count, text);
    // A crash may have paused the queue between that look and the send, and a new message passes a paused one.
    const pausedNow = (await queue()).flatMap((item) => (item.paused ? item.text : []));
    const waiting = before.filter((item) => pausedNow.includes(text) || !pausedNow.includes(item.text));
    // A follow-up never passes what is waiting, and a steer never passes a steer.
    for (const item of waiting)
      if (!item.paused && (mode === 'followUp' || item.mode === 'steer'))
        orders.push([numberOf(item.text), count]);
  }

  /** Each says whether there was anything to kill. */
  const victims = {
    async agent() {
      const agents = (await ourProcesses()).filter(({ pid }) => parentOf(pid) === host.pid);
      return agents.some(({ pid }) => isAlive(pid) && process.kill(pid, 'SIGKILL'));
    },
    async host() {
      isKillingHost = true;
      await host.kill();
      host = await start();
      return true;
    },
    ...Object.fromEntries(Object.keys(host.parts ?? {}).map((part) => [part, () => host.parts![part](id)])),
  };
  async function kill(pick: number) {
    const [name, strike] = Object.entries(victims)[pick % Object.keys(victims).length];
    if (await strike()) kills[name] = (kills[name] ?? 0) + 1;
  }

  const perform = {
    send: () => send(),
    steer: () => send('steer'),
    followUp: () => send('followUp', `\nWRITE notes.txt ${count}`),
    hold: () => send('followUp', '\nHOLD'),
    release,
    // Lets the agent get somewhere, so that later steps meet it in the middle of things.
    progress: () =>
      expect
        .poll(
          async () =>
            model.held() > 0 ||
            !['running', 'compacting'].includes((await host.call('summary', { id })).status),
          { interval: 5, timeout: 90_000 },
        )
        .toBe(true),
    stop: () => allowed(host.call('stop', { id })),
    resume: () => host.call('resumeQueue', { id }),
    compact(pick: number) {
      model.compaction = (['answer', 'hold', 'fail'] as const)[pick % 3];
      return allowed(host.call('compact', { id }));
    },
    async rewind(pick: number) {
      // So that no prompt arrives between the look and the rewind that hides it.
      if (world.agent !== 'pi') await allowed(host.call('stop', { id }));
      const { prompts } = await look();
      if (prompts.length)
        await allowed(
          host.call('rewind', { id, messageId: prompts[pick % prompts.length].id, files: pick % 2 === 0 }),
        );
    },
    sync: () => allowed(host.call('sync', { id })),
    async edit(pick: number) {
      const items = await queue();
      const item = items[pick % items.length];
      const text = item?.text.replace(/^m\d+/, '$& edited');
      if (item && (await allowed(host.call('editQueued', { id, itemId: item.id, text }))))
        owed.set(numberOf(text), text);
    },
    async remove(pick: number) {
      const items = await queue();
      const item = items[pick % items.length];
      if (item && (await allowed(host.call('removeQueued', { id, itemId: item.id }))))
        owed.delete(numberOf(item.text));
    },
    async pullBack() {
      await host.call('saveDraft', { id, text: '', images: [], seenInserts: 1e6 });
      await allowed(host.call('pullBackQueue', { id }));
      for (const text of (await host.call('show', { id })).draft.split('\n\n').filter(Boolean)) {
        expect(owed.get(numberOf(text))).toBe(text);
        owed.delete(numberOf(text));
      }
    },
    async archive() {
      await host.call('archive', { id });
      await host.call('restore', { id });
    },
    kill,
    async killDuring(pick: number) {
      const under = [perform.rewind, perform.compact, perform.rewind][pick % 3](pick).catch((error) => {
        if (!wentWithHost(error)) throw error;
      });
      // Not a wait for anything: it chooses the moment.
      await Promise.all([delay(pick % 97).then(() => kill(pick >> 2)), under]);
    },
  };
  for (const [name, pick] of steps) {
    await noteReturned();
    await perform[name](pick);
    isKillingHost = false;
  }

  await send('followUp');
  model.compaction = 'answer';
  await expect
    .poll(
      async () => {
        await release();
        await host.call('resumeQueue', { id });
        return host.call('summary', { id });
      },
      { timeout: 120_000 },
    )
    .toMatchObject({ queued: 0, status: 'completed' });

  const file = (await host.call('summary', { id })).file!;
  await look();
  const delivered = [...seen].filter((text) => !returned.has(text) || owed.get(numberOf(text)) === text);
  const written = world.agent === 'pi' ? promptsIn(file) : delivered;
  expect(written.toSorted()).toEqual([...owed.values()].sort());
  const place = (number: number) => written.findIndex((text) => numberOf(text) === number);
  expect(
    orders.filter(([first, second]) => owed.has(first) && owed.has(second) && place(first) > place(second)),
  ).toEqual([]);
  expect((await host.call('show', { id })).skippedRecords).toBe(0);
  const entries = world.agent === 'pi' ? entriesOf(file) : [];
  const ids = new Set(entries.map((entry) => entry.id));
  expect(entries.filter(({ parentId }) => parentId && !ids.has(parentId))).toEqual([]);

  await host.kill();
  await expect.poll(ourProcesses).toEqual([]);
  return JSON.stringify({ messages: count, kills });
}
