import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setUp } from '../support/host.ts';

test('a Pickle at a limit resumes at the time that was asked for, also over a restart', async () => {
  const { pickle, call, id, restart, card, model } = await setUp();
  await expect(call('resumeAt', { id, at: 1 })).rejects.toThrow('not at a limit');
  await pickle.say('costly\nLIMIT');
  expect(card(id).limitResetsAt).toBeGreaterThan(Date.now() + 60 * 60_000);
  await call('resumeAt', { id, at: Date.now() + 60 * 60_000 });
  await restart();
  expect(await pickle.wait()).toMatchObject({ status: 'limited' });
  expect(card(id).resumeAt).not.toBeNull();
  const asked = model.requests.length;
  await call('resumeAt', { id, at: Date.now() });
  await expect.poll(pickle.status).toBe('completed');
  expect(model.requests).toHaveLength(asked + 1);
  expect(card(id).resumeAt).toBeNull();
});

test('a resume that cannot start says why', async () => {
  const { pickle, call, id, world, card } = await setUp();
  await pickle.say('costly\nLIMIT');
  renameSync(world.project, `${world.project}-moved`);
  await call('resumeAt', { id, at: Date.now() });
  await expect.poll(() => pickle.texts('system')).toEqual([expect.stringMatching(/not resume.*is gone/)]);
  expect(await pickle.status()).toBe('limited');
  expect(card(id).resumeAt).toBeNull();
});
