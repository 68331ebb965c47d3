// The same sequences against the app, where a card's renderer and the index worker can die too.
import { expect, test } from 'vitest';
import { launchApp, useDesktop } from '../support/app.ts';
import { IS_SOAK, sequences, survive } from '../support/random-operations.ts';
import { createWorld, type World } from '../support/world.ts';

const desktop = useDesktop();

async function startApp(world: World) {
  const { call, electron, kill } = await launchApp(world, desktop);
  // A thread has no pid, so note the worker that the host asks for a list. These are birpc's messages.
  await electron.evaluate(() => {
    const { prototype } = process.getBuiltinModule('node:worker_threads').Worker;
    const { postMessage } = prototype;
    prototype.postMessage = function (message) {
      if (message.m?.startsWith('list')) globalThis.indexWorker = this;
      postMessage.call(this, message);
    };
  });
  const liveCard = () =>
    electron.evaluate(async ({ webContents }) => {
      const card = webContents.getAllWebContents().find((each) => each.getURL().includes('page=card&id'));
      if (!card || card.isCrashed() || card.isLoading()) return 0;
      const pid = card.getOSProcessId();
      // A script in a page that has gone never answers.
      const gone = new Promise((resolve) => card.once('destroyed', () => resolve(false)));
      const drawn = card.executeJavaScript('!!document.querySelector("textarea")');
      return (await Promise.race([drawn, gone])) ? pid : 0;
    });
  let killedRenderer = 0;

  const parts = {
    async renderer(id: string) {
      await call('open', { id });
      let pid = 0;
      await expect.poll(async () => [0, killedRenderer].includes((pid = await liveCard()))).toBe(false);
      killedRenderer = pid;
      process.kill(killedRenderer, 'SIGKILL');
      const rendererPids = () =>
        electron.evaluate(({ webContents }) =>
          webContents.getAllWebContents().map((each) => each.getOSProcessId()),
        );
      await expect.poll(rendererPids).not.toContain(killedRenderer);
      return true;
    },
    async indexWorker() {
      await call('sessions', { limit: 1 });
      await electron.evaluate(
        () =>
          new Promise((resolve) =>
            globalThis.indexWorker.once('exit', resolve).postMessage({ t: 'q', m: 'exit', a: [] }),
          ),
      );
      return true;
    },
  };
  return { call, kill, parts, pid: electron.process().pid! };
}

test.for(await sequences(IS_SOAK ? 24 : 2))(
  'the app loses no message when any part of it dies (seed $seed, run $run)',
  { timeout: 400_000 },
  async ({ steps }, { annotate }) => {
    const world = await createWorld();
    await annotate(await survive(world, steps, () => startApp(world)));
  },
);
