import { expect, test } from 'vitest';
import { pickleOn, setUp } from '../support/host.ts';

test('starting over keeps the Pickle and archives what was said, and the model forgets', async () => {
  const { pickle, call, id, model, holdTurn, restart, world } = await setUp();
  world.installExtension();
  await pickle.say('/hello there');
  await holdTurn('Remember walnut');
  await expect(call('startOver', { id })).rejects.toThrow('still running');
  model.release();
  await pickle.wait();
  const old = await pickle.file();
  await call('startOver', { id });
  expect(await pickle.show()).toMatchObject({ status: 'idle', messages: [] });
  await restart();
  await pickle.say('Fresh');
  expect(model.prompts()).toEqual(['Fresh']);
  const { pickles } = await call('snapshot', {});
  const archived = pickles.filter((one) => one.archived);
  expect(archived).toMatchObject([{ file: old, title: 'Remember walnut' }]);
  expect(await pickle.texts('system')).toEqual([]);
  expect(await pickleOn(call, archived[0].id).texts('system')).toContain('Hello there');
  await call('restore', { id: archived[0].id });
  await pickleOn(call, archived[0].id).say('Again');
  expect(model.prompts()).toEqual(['Remember walnut\nHOLD', 'Again']);
});

test('a stray command is told from the agent’s own and from a path, in Quick Input too', async () => {
  const { call, id, world, model } = await setUp();
  world.write('.pi/agent/prompts/greet.md', 'Say hello');
  const texts = [
    '/modle x',
    '/tmp',
    '/greet Mina',
    '/compact',
    '/tmp is full',
    '/a/b.ts fails',
    '/x.txt',
    ' /modle',
  ];
  const stray = await Promise.all(texts.map((text) => call('isStrayCommand', { id, text })));
  expect(texts.filter((_text, at) => stray[at])).toEqual(['/modle x', '/tmp']);
  await expect(call('ask', { to: id, text: '/new', fromDraft: true })).rejects.toThrow('not known here');
  expect(model.requests).toEqual([]);
});
