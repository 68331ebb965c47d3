import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tmuxIn } from '../../support/tmux.ts';
import { setUpClaude } from './support.ts';

test('a prompt that waited in a terminal when it was closed stays on the card', async () => {
  const { pickle, world, model, call, id, core } = await setUpClaude();
  const state = JSON.parse(readFileSync(`${world.home}/.claude.json`, 'utf8'));
  world.write(
    '.claude.json',
    JSON.stringify({ ...state, customApiKeyResponses: { approved: ['test-key'] } }),
  );
  await pickle.say('one');
  model.scripts.set('Job', ['HOLD']);
  const terminal = tmuxIn(world);
  const pane = terminal.open('bash', '-c', `${await call('resumeCommand', { id })} Job`);
  await expect.poll(model.held).toBe(1);
  pane.press('Add seeds');
  await pane.shows('Add seeds');
  pane.press('Enter');
  await expect.poll(() => pickle.texts('user')).toContain('Add seeds');
  terminal.tmux('kill-pane', '-t', pane.id);
  await expect.poll(pickle.status).toBe('interrupted');
  model.scripts.clear();
  await pickle.say('Go on');
  expect(await pickle.texts('user')).toEqual(['one', 'Job', 'Go on']);
  expect(core().fleet.find(id).state.rows).toContainEqual(
    expect.objectContaining({ kind: 'system', text: expect.stringContaining('Add seeds') }),
  );
});
