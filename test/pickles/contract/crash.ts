import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../../../electron/store/store.ts';
import { findProcesses, isAlive } from '../../../native/os/processes.ts';
import { createWorld } from '../../support/world.ts';
import type { Subject } from './subject.ts';

export function crashContract({ setUp, takesBack, agent }: Subject) {
  test('a failed turn pauses the queue, and Retry goes on without repeating the prompt', async () => {
    const { pickle, call, id, banners } = await setUp();
    await pickle.send('try\nFAIL-ONCE');
    await pickle.send('next', 'followUp');
    expect(await pickle.wait()).toMatchObject({ status: 'failed', queuePaused: true });
    expect(banners).toEqual([{ title: 'Failed: try', body: expect.stringContaining('The model choked') }]);
    await call('retry', { id });
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
    expect(await pickle.texts('user')).toEqual(['try\nFAIL-ONCE', 'next']);
    if (!takesBack) expect(await pickle.texts('error')).toEqual([]);
  });

  test.runIf(process.platform === 'linux')(
    'a message leaves the queue only once the agent’s copy is on the disk',
    async () => {
      const { pickle } = await setUp();
      const handle = await open(import.meta.filename);
      const flushed: { holdsIt: boolean; queued: number }[] = [];
      const sync = vi.spyOn(Object.getPrototypeOf(handle), 'sync').mockImplementation(async function () {
        const holdsIt = readFileSync(`/proc/self/fd/${this.fd}`).includes('Keep this');
        flushed.push({ holdsIt, queued: (await pickle.queued()).length });
      });
      onTestFinished(() => (sync.mockRestore(), handle.close()));
      await pickle.say('Keep this');
      expect(flushed).toContainEqual({ holdsIt: true, queued: 1 });
    },
  );

  test('a crashed agent is named on its card, keeps the input and spares other Pickles', async () => {
    const { pickle, call, id, holdTurn, runPid, newPickle, banners } = await setUp();
    const other = await newPickle();
    await holdTurn();
    await pickle.send('steer');
    await other.send('unharmed');
    process.kill(runPid(id), 'SIGKILL');
    expect(await pickle.wait()).toMatchObject({ status: 'interrupted', queuePaused: true });
    expect(await pickle.texts('error')).toEqual([expect.stringContaining('stopped unexpectedly (SIGKILL')]);
    expect(banners).toContainEqual({
      title: 'Failed: Long job',
      body: expect.stringContaining('stopped unexpectedly (SIGKILL'),
    });
    expect(await other.wait()).toMatchObject({ status: 'completed' });
    await call('resumeQueue', { id });
    await pickle.wait();
    expect(await pickle.show()).toMatchObject({
      status: 'completed',
    });
    expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', 'steer']);
  });

  test.for(['Stop', 'a killed agent', 'a killed host'])(
    'a command does not outlive %s, and nothing is lost or sent twice',
    async (how) => {
      const world = await createWorld({ agent });
      const host = await world.serve();
      const pidFile = `${world.project}/pid`;
      const prompt = 'Long job\nRUN sh -c "exec sleep 600.$$" & echo started > pid; wait';
      const { id } = await world.json('new', prompt, '--cwd', world.project, '--agent', agent);
      await world.json('send', id, 'behind it', '--follow-up');
      const running = async () => (await findProcesses(['sleep'])).filter(({ cwd }) => cwd === world.project);
      await expect
        .poll(async () => existsSync(pidFile) && (await running()).length, { timeout: 60_000 })
        .toBe(1);
      // An agent may start the command before it has written the prompt.
      await expect.poll(async () => (await world.json('queue', id)).queue).toHaveLength(1);
      const store = new Store(world.dataFolder);
      const { pid } = store.pickles.all()[0].working!;
      store.close();

      if (how === 'Stop') await world.json('stop', id);
      else if (how === 'a killed agent') process.kill(pid, 'SIGKILL');
      else await (host.kill('SIGKILL'), once(host, 'exit'));
      await expect.poll(running).toEqual([]);
      if (how === 'a killed host') {
        await expect.poll(() => isAlive(pid)).toBe(false);
        await world.serve();
      }

      expect(await world.json('wait', id)).toMatchObject({
        status: how === 'Stop' ? 'stopped' : 'interrupted',
        queued: 1,
        queuePaused: true,
      });
      await world.json('queue', id, '--resume');
      expect(await world.json('wait', id)).toMatchObject({ status: 'completed', queued: 0 });
      const { messages } = await world.json('show', id);
      expect(messages.flatMap(({ role, text }) => (role === 'user' ? text : []))).toEqual([
        prompt,
        'behind it',
      ]);
    },
  );
}
