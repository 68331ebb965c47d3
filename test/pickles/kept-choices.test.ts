// A mode that holds an agent back outlives a copy, a new session and a visit to another agent.
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pickleOn, setUp } from '../support/host.ts';

async function lastTurnOf(pickle) {
  const records = readFileSync(await pickle.file(), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const { payload } = records.findLast(({ type }) => type === 'turn_context');
  return [payload.sandbox_policy.type, payload.collaboration_mode?.mode];
}

test('Codex stays read-only and planning in a duplicate and after /clear', async () => {
  const { call, pickle, id, world } = await setUp({ agent: 'codex' });
  await call('setMode', { id, mode: ':read-only' });
  await call('setMode', { id, mode: 'plan' });
  await pickle.say('one');
  const copy = pickleOn(call, (await call('duplicate', { id })).id);
  await copy.say('two');
  expect.soft(await lastTurnOf(copy)).toEqual(['read-only', 'plan']);
  await call('startOver', { id });
  await pickle.say('three\nRUN touch made');
  expect(await lastTurnOf(pickle)).toEqual(['read-only', 'plan']);
  expect(existsSync(`${world.project}/made`)).toBe(false);
});

test('Gemini is in Plan again when the Pickle comes back to it', async () => {
  const { call, pickle, id, card } = await setUp({ agent: 'gemini' });
  await call('setMode', { id, mode: 'plan' });
  await pickle.say('one');
  await call('switchAgent', { id, agent: 'pi' });
  await pickle.say('two');
  await call('switchAgent', { id, agent: 'gemini' });
  await pickle.say('three');
  expect(card(id).mode).toBe('plan');
});
