import { expect, test } from 'vitest';
import { storedSummaries } from '../../../electron/pickles/stored.ts';
import { PNG } from '../../support/world.ts';
import type { Subject } from './subject.ts';

export function queueContract({ setUp, can, takesBack }: Subject) {
  /** Where the held turn's prompt has come back, checks that it has, and gives it up. */
  async function dropReturned({ call, id }: Pick<Awaited<ReturnType<typeof setUp>>, 'call' | 'id'>) {
    if (!takesBack) return;
    const [first] = (await call('show', { id })).queue;
    expect(first.text).toBe('Long job\nHOLD');
    await call('removeQueued', { id, itemId: first.id });
  }

  test.runIf(can.steer)('a steer passes waiting follow-ups, and each is delivered once', async () => {
    const { pickle, model, holdTurn, banners } = await setUp();
    await holdTurn();
    await pickle.send('later one', 'followUp');
    await pickle.send('later two', 'followUp');
    await pickle.send('now one');
    await pickle.send('now two');
    const order = ['now one', 'now two', 'later one', 'later two'];
    expect(await pickle.queued()).toEqual(order);
    model.release();
    await pickle.wait();
    expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', ...order]);
    expect(banners).toEqual([{ title: 'Completed: Long job', body: 'Done: later two' }]);
  });

  test('input during start-up is held and keeps its order, and a steer starts an idle agent', async () => {
    const { pickle } = await setUp();
    await Promise.all([
      pickle.send('a', 'steer'),
      pickle.send('b', 'followUp'),
      pickle.send('c', 'steer'),
      pickle.send('d'),
    ]);
    await pickle.wait();
    expect(await pickle.texts('user')).toEqual(['a', 'b', 'c', 'd']);
  });

  test.runIf(can.steer)(
    'items can be edited and removed, even a steer that the agent already holds',
    async () => {
      const { pickle, model, holdTurn, call, id, card } = await setUp();
      await holdTurn();
      await pickle.send('stear');
      await pickle.send('unwanted', 'followUp');
      await expect.poll(() => card(id).queue[0].sending).toBe(true);
      const [steer, followUp] = card(id).queue;
      await call('editQueued', { id, itemId: steer.id, text: 'steer' });
      await call('removeQueued', { id, itemId: followUp.id });
      model.release();
      await pickle.wait();
      expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', 'steer']);
      await expect(call('removeQueued', { id, itemId: steer.id })).rejects.toThrow(
        'already has that message.',
      );
    },
  );

  test('pulling back moves the whole queue ahead of the draft', async () => {
    const { pickle, model, holdTurn, call, id } = await setUp();
    await holdTurn();
    await pickle.send('one');
    await pickle.send('two', 'followUp');
    await call('saveDraft', { id, text: 'half typed', images: [], seenInserts: 0 });
    await call('pullBackQueue', { id });
    expect(await pickle.show()).toMatchObject({ queue: [], draft: 'one\n\ntwo\n\nhalf typed' });
    // A keystroke that was on its way does not wipe out what came back.
    await call('saveDraft', { id, text: 'half typed!', images: [], seenInserts: 0 });
    expect((await pickle.show()).draft).toBe('one\n\ntwo\n\nhalf typed!');
    model.release();
    await pickle.wait();
    expect(await pickle.texts('user')).toHaveLength(1);
  });

  test.runIf(can.images)(
    'pulling back is refused when a message has images, which still reach the model',
    async () => {
      const { pickle, model, holdTurn, call, core, id } = await setUp();
      await holdTurn();
      await pickle.send('steer');
      await call('send', {
        id,
        text: 'look',
        mode: 'followUp',
        images: [await call('addImage', { mimeType: 'image/png', data: PNG })],
      });
      await expect(call('pullBackQueue', { id })).rejects.toThrow(/has images/);
      expect(await pickle.queued()).toEqual(['steer', 'look']);
      model.release();
      await pickle.wait();
      expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', 'steer', 'look']);
      expect(JSON.stringify(model.requests.at(-1)!.messages.at(-1))).toContain(PNG);

      const image = { mimeType: 'image/png', data: PNG };
      await call('send', { id, text: '', images: [await call('addImage', image)] });
      expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: 0 });
      const prompts = core()
        .fleet.find(id)
        .rows()
        .filter((row) => row.kind === 'user');
      expect(prompts.slice(-2)).toMatchObject([{ images: [image] }, { text: '', images: [image] }]);
    },
  );

  test('Stop pauses the queue; what is typed next runs, and the rest waits for Resume', async () => {
    const { pickle, holdTurn, call, id, banners } = await setUp();
    await holdTurn();
    await pickle.send('steer');
    await pickle.send('follow-up', 'followUp');
    expect(await call('stop', { id })).toMatchObject({
      status: 'stopped',
      queuePaused: true,
      queued: takesBack ? 3 : 2,
    });
    await dropReturned({ call, id });
    expect(banners).toEqual([]);
    await expect(call('stop', { id })).rejects.toThrow('This Pickle is not running.');

    await pickle.say('new idea');
    expect(await pickle.queued()).toEqual(['steer', 'follow-up']);
    await call('resumeQueue', { id });
    await pickle.wait();
    expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', 'new idea', 'steer', 'follow-up']);
  });

  test('input during an abort runs once the abort is over', async () => {
    const { pickle, holdTurn, call, id } = await setUp();
    await holdTurn();
    await Promise.all([call('stop', { id }), pickle.send('during')]);
    expect(await pickle.wait()).toMatchObject({ status: 'completed', queued: takesBack ? 1 : 0 });
    expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', 'during']);
  });

  test('Stop before the agent has started keeps the message', async () => {
    const { pickle, call, id, model } = await setUp();
    await pickle.send('too soon\nfor this');
    await call('stop', { id });
    expect(await pickle.show()).toMatchObject({
      status: 'stopped',
      title: 'too soon',
      queue: [{ text: 'too soon\nfor this' }],
      queuePaused: true,
    });
    expect(model.requests).toEqual([]);
  });

  test.runIf(can.images)(
    'after a quit the queue and the draft come back, paused, with no banner',
    async () => {
      const { pickle, holdTurn, call, id, restart, banners, world } = await setUp();
      await holdTurn();
      // As `pickle list` has it while no host runs.
      expect(storedSummaries(world.dataFolder).map(({ title }) => title)).toContain('Long job');
      const image = await call('addImage', { mimeType: 'image/png', data: PNG });
      await pickle.send('one');
      await pickle.send('two', 'followUp');
      await call('saveDraft', { id, text: 'unsent', images: [image], seenInserts: 0 });
      await restart();
      expect(await pickle.show()).toMatchObject({
        status: 'interrupted',
        queue: [{ text: 'one' }, { text: 'two' }],
        queuePaused: true,
        draft: 'unsent',
      });
      expect(await call('image', { imageId: image })).toEqual({ mimeType: 'image/png', data: PNG });
      expect(banners).toEqual([]);
      await call('resumeQueue', { id });
      await pickle.wait();
      expect(await pickle.texts('user')).toEqual(['Long job\nHOLD', 'one', 'two']);
    },
  );

  test('a reply streams, and its tools are recorded', async () => {
    const { pickle, id, core, model, world } = await setUp();
    await pickle.send('Add “café” 価格 helper\nRUN echo one > tax.js\nHOLD');
    const replies = () =>
      core()
        .fleet.find(id)
        .rows()
        .flatMap((row) => (row.kind === 'assistant' ? row.text : []));
    await expect.poll(replies).toEqual([expect.stringMatching(/^Done: Add/)]);
    model.release();
    await pickle.wait();
    expect(replies()).toEqual(['Done: Add “café” 価格 helper']);
    expect(await pickle.show()).toMatchObject({
      status: 'completed',
      actions: [{ kind: 'command', outcome: 'ok' }],
      filesChanged: [`${world.project}/tax.js`],
      queue: [],
    });
  });

  test('the same text twice is two messages, and text that begins with a path is no command', async () => {
    const { pickle, model } = await setUp();
    const typed = ['same', 'same', '/usr/bin is odd'];
    for (const text of typed) await pickle.send(text, 'followUp');
    await pickle.wait();
    expect(await pickle.texts('user')).toEqual(typed);
    expect(model.prompts()).toEqual(typed.map((text) => expect.stringContaining(text)));
  });

  test.runIf(can.compact)(
    'input during compaction runs after it in order, and pinned facts outlive it',
    async () => {
      const { pickle, model, call, id } = await setUp();
      await pickle.say('first', 'second');
      await call('remember', { id, text: 'Prices are in cents' });
      model.compaction = 'hold';
      expect(await call('compact', { id })).toMatchObject({ status: 'compacting' });
      await expect.poll(model.held).toBe(1);
      await pickle.send('a', 'followUp');
      await pickle.send('b', 'steer');
      model.compaction = 'answer';
      model.release();
      expect(await pickle.wait()).toMatchObject({ status: 'completed' });
      expect(await pickle.texts('user')).toEqual(['first', 'second', 'a', 'b']);
      expect((await pickle.show()).compactions).toHaveLength(1);
      expect(JSON.stringify(model.requests.at(-1))).toContain('Prices are in cents');
    },
  );
}
