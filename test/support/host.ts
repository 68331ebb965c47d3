// The real core in the test's own process, reached through its method table.
import { renameSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { HostEvent, Methods } from '../../electron/api/methods/host.ts';
import { type Caller, unwrap } from '../../electron/api/methods/table.ts';
import { Host } from '../../electron/host/host.ts';
import { createWorld, type World } from './world.ts';

/** Shorthands for one Pickle, over any way of calling a host. */
export function pickleOn(call: Caller<Methods>, id: string) {
  const show = () => call('show', { id });
  const texts = async (role: string) =>
    (await show()).messages.filter((message) => message.role === role).map(({ text }) => text);
  const pickle = {
    id,
    show,
    texts,
    send: (text: string, mode?: 'steer' | 'followUp') => call('send', { id, text, mode }),
    wait: () => call('wait', { id }),
    status: async () => (await call('summary', { id })).status,
    file: async () => (await show()).file!,
    queued: async () => (await call('queue', { id })).queue.map(({ text }) => text),
    async say(...prompts: string[]) {
      for (const text of prompts) {
        await pickle.send(text);
        await pickle.wait();
      }
    },
    changed: async () => (await call('changes', { id }))!.files.map(({ path, added }) => `${path} +${added}`),
    async rewindTo(text: string) {
      const { points } = await call('history', { id });
      return call('rewind', { id, messageId: points.find((point) => point.text === text)!.id });
    },
  };
  return pickle;
}

export async function hostIn(world: World, { idleMs }: { idleMs?: number } = {}) {
  const banners: { title: string; body: string }[] = [];
  const trashed: string[] = [];
  const events: HostEvent[] = [];
  const start = () =>
    Host.start({
      dataFolder: world.dataFolder,
      places: { home: world.home, platform: process.platform, env: world.env, projects: [] },
      systemLanguage: 'en',
      idleMs,
      showBanner: ({ title, body }) => banners.push({ title, body }),
      desktop: {
        open: () => undefined,
        isInFront: () => false,
        speechKey: () => undefined,
        alerted: () => undefined,
        limitOffers: () => [],
        trash: async (file) => {
          renameSync(file, `${world.home}/trashed-${trashed.push(file)}`);
        },
      },
    });
  let host = await start();
  let connection = host.connect((event) => events.push(event));
  world.onCleanup(() => host.close());
  const call = (async (name: string, input: unknown) =>
    unwrap(await connection.call(name, input))) as Caller<Methods>;

  return {
    call,
    banners,
    trashed,
    events,
    core: () => host,
    card: (id: string) => host.fleet.find(id).card(),
    runPid: (id: string) => host.fleet.find(id).record.working!.pid,
    newPickle: async (cwd = world.project) =>
      pickleOn(call, (await call('create', { cwd, agent: world.agent })).id),
    /** As the person, who is slower than the snapshots at both ends of a call. */
    async saveByHand(path: string) {
      for (let end = 0; end < 2; end++) await host.files.read(world.project, () => Promise.resolve());
      writeFileSync(`${world.project}/${path}`, 'mine\n');
    },
    async restart() {
      await host.close();
      host = await start();
      connection = host.connect((event) => events.push(event));
    },
  };
}

export async function setUp(options?: Parameters<typeof createWorld>[0] & Parameters<typeof hostIn>[1]) {
  const world = await createWorld(options);
  const host = await hostIn(world, options);
  const pickle = await host.newPickle();
  /** Starts a turn that stays open until `model.release()`. */
  const holdTurn = async (text = 'Long job') => {
    await pickle.send(`${text}\nHOLD`);
    await expect.poll(world.model.held).toBe(1);
    await expect.poll(() => pickle.texts('user')).toContain(`${text}\nHOLD`);
  };
  return { ...host, world, model: world.model, pickle, id: pickle.id, holdTurn };
}
