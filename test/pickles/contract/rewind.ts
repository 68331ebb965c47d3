import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pickleOn } from '../../support/host.ts';
import { PNG } from '../../support/world.ts';
import { gitIn } from '../../workspaces/work-tree.ts';
import type { Subject } from './subject.ts';

export function rewindContract({ setUp, can, branchesInPlace }: Subject) {
  test.runIf(can.rewind)('a rewind keeps the draft and the left branch, and outlives a restart', async () => {
    const { pickle, call, id, restart, model } = await setUp();
    await expect(call('history', { id })).rejects.toThrow('There is no session file yet.');
    await pickle.say('one', 'two', 'three');
    await call('saveDraft', { id, text: 'my draft', images: [], seenInserts: 0 });
    await pickle.rewindTo('two');
    await restart();
    expect(await pickle.show()).toMatchObject({
      draft: 'two\n\nmy draft',
      messages: [{ text: 'one' }, { text: 'Done: one' }],
    });
    await pickle.say('two, better');
    expect(model.prompts()).toEqual(['one', 'two, better']);
    if (can.branches) expect((await call('history', { id })).branches).toMatchObject([{ text: 'three' }]);
  });

  test.runIf(can.rewind && can.images)(
    'a rewind stops the running turn, pauses the queue and brings images back',
    async () => {
      const { pickle, call, id, holdTurn, card } = await setUp();
      await call('send', {
        id,
        text: 'look',
        images: [await call('addImage', { mimeType: 'image/png', data: PNG })],
      });
      await pickle.wait();
      await holdTurn();
      await pickle.send('queued');
      await pickle.rewindTo('look');
      expect(await pickle.show()).toMatchObject({
        status: 'idle',
        messages: [],
        queue: [{ text: 'queued' }],
        queuePaused: true,
      });
      expect(await call('image', { imageId: card(id).draft.images[0] })).toMatchObject({ data: PNG });
      if (!branchesInPlace) return;
      await call('sync', { id });
      expect(card(id).draft).toMatchObject({ text: '', images: [] });
    },
  );

  test.runIf(branchesInPlace)(
    'Sync brings back the branch from before a run of rewinds, until something is sent',
    async () => {
      const { pickle, call, id, restart, model } = await setUp();
      await pickle.say('one', 'two', 'three');
      await call('saveDraft', { id, text: 'my draft', images: [], seenInserts: 0 });
      await pickle.rewindTo('three');
      await pickle.rewindTo('two');
      await restart();
      await call('sync', { id });
      await call('sync', { id });
      expect(await pickle.texts('user')).toEqual(['one', 'two', 'three']);
      expect((await pickle.show()).draft).toBe('my draft');
      await pickle.say('four');
      expect(model.prompts()).toEqual(['one', 'two', 'three', 'four']);

      await pickle.rewindTo('two');
      await pickle.say('other');
      await call('sync', { id });
      expect(await pickle.texts('user')).toEqual(['one', 'other']);
    },
  );

  test.runIf(can.branches)('earlier branches are listed once each, and can be switched to', async () => {
    const { pickle, call, id, model } = await setUp();
    await pickle.say('one', 'a1', 'a2');
    await pickle.rewindTo('a1');
    await pickle.say('b1');
    await pickle.rewindTo('b1');
    await pickle.say('c1');
    const history = await call('history', { id });
    expect(history.points.map(({ text }) => text)).toEqual(['one', 'c1']);
    expect(history.branches).toMatchObject([
      { text: 'b1', prompts: 1 },
      { text: 'a2', prompts: 2 },
    ]);

    await call('switchBranch', { id, branchId: history.branches[1].id });
    await pickle.say('a3');
    expect(model.prompts()).toEqual(['one', 'a1', 'a2', 'a3']);

    const { pickles } = await call('snapshot', {});
    const left = pickles.find((one) => one.copyOf === id) ?? { id };
    if (left.id !== id) await call('restore', { id: left.id });
    const { points, branches } = await call('history', { id: left.id });
    const reachable = [points.at(-1)!, ...branches].map(({ text }) => text);
    expect(reachable).toEqual(branchesInPlace ? ['a3', 'c1', 'b1'] : ['c1', 'b1', 'a2']);
  });

  test.runIf(can.branches)(
    'a branch that was left by several rewinds can be had back, with the Pickle’s notes',
    async () => {
      const { pickle, call, id, model, restart, card, world } = await setUp();
      await pickle.say('one', 'a1');
      await pickle.rewindTo('a1');
      await pickle.say('b1', 'b2', 'b3');
      for (const text of ['b3', 'b2', 'one']) await pickle.rewindTo(text);
      await call('remember', { id, text: 'Prices are in cents' });
      const { branches } = await call('history', { id });
      expect(branches).toMatchObject([
        { text: 'b3', prompts: 4 },
        { text: 'a1', prompts: 2 },
      ]);

      await call('switchBranch', { id, branchId: branches[0].id });
      await restart();
      expect(await pickle.show()).toMatchObject({ draft: 'a1', status: 'completed' });
      expect(card(id).pinned.facts).toEqual(['Prices are in cents']);
      await pickle.say('b4');
      expect(model.prompts()).toEqual(['one', 'b1', 'b2', 'b3', expect.stringContaining('b4')]);
      await pickle.rewindTo('b2');
      await pickle.say('c2');
      expect(model.prompts()).toEqual(['one', 'b1', expect.stringContaining('c2')]);

      await call('archive', { id });
      await call('delete', { id });
      const logs = globSync(
        ['.pi', '.claude', '.codex'].map((folder) => `${world.home}/${folder}/**/*.jsonl`),
      );
      expect(logs.filter((file) => readFileSync(file, 'utf8').includes('Done: b1'))).toEqual([]);
    },
  );

  test.runIf(can.rewind && can.compact)(
    'a rewind can cross a compaction, and an unknown message changes nothing',
    async () => {
      const { pickle, call, id, model } = await setUp();
      await pickle.say('one', 'two', '/compact', 'three');
      await expect(call('rewind', { id, messageId: 'nope' })).rejects.toThrow(
        '“nope” does not name one message',
      );
      await pickle.rewindTo('two');
      await pickle.say('again');
      expect(model.prompts()).toEqual(['one', 'again']);
    },
  );

  test.runIf(can.rewind)('a rewind with files takes back what its command wrote', async () => {
    const { pickle, call, id, world } = await setUp();
    gitIn(world.project, world.home)('init', '-q');
    await pickle.say('one\nRUN echo one > tax.js', 'two\nRUN sh -c "echo two > tax.js"');
    const { points } = await call('history', { id });
    await call('rewind', { id, messageId: points[1].id, files: true });
    expect(readFileSync(`${world.project}/tax.js`, 'utf8')).toBe('one\n');
  });

  test.runIf(can.rewind)(
    'a rewind with files keeps what the person saved while the model thought',
    async () => {
      const { pickle, call, id, world, model } = await setUp();
      gitIn(world.project, world.home)('init', '-q');
      const [shared, own] = ['tax', 'cart'].map((name) => world.write(`shop/${name}.js`, 'old\n\nend\n'));
      model.beforeAnswer = async () => {
        if (model.requests.length === 0) writeFileSync(shared, 'old\n\nend\nmine\n');
      };
      await pickle.say(
        ['go', ...[shared, own].flatMap((file) => [`READ ${file}`, `EDIT ${file} old new`])].join('\n'),
      );
      expect(readFileSync(shared, 'utf8')).toBe('new\n\nend\nmine\n');
      const { points } = await call('history', { id });
      await call('rewind', { id, messageId: points[0].id, files: true });
      expect(readFileSync(shared, 'utf8')).toContain('mine');
      expect(readFileSync(own, 'utf8')).toBe('old\n\nend\n');
    },
  );

  test.runIf(can.duplicate)('a duplicate goes its own way', async () => {
    const { pickle, call, id, model } = await setUp();
    await pickle.say('first');
    const copy = pickleOn(call, (await call('duplicate', { id })).id);
    await copy.say('only in the copy');
    expect(model.prompts()).toEqual(['first', 'only in the copy']);
    expect(await pickle.texts('user')).toEqual(['first']);

    // Each has paid for one reply.
    const { output } = (await pickle.show()).usage;
    const spentBy = async (of: string) =>
      (await call('usage', { sessions: await call('sessionIds', { id: of }) })).total.output;
    expect([output > 0, (await copy.show()).usage.output]).toEqual([true, output]);
    await expect.poll(() => Promise.all([id, copy.id].map(spentBy))).toEqual([output, output]);
    expect((await call('usage', {})).total.output).toBe(2 * output);
  });
}
