import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { GOAL, worldWithSession } from '../handoff/project.ts';
import { launchApp, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

async function violations(page: Page) {
  await page.evaluate(axe.source);
  return page.evaluate(
    `axe.run().then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes[0].html]))`,
  );
}

it('previews a brief as it is adjusted, and delivers what it shows', async () => {
  const world = await worldWithSession({ turns: 40 });
  world.standIn('codex');
  world.install('xdg-terminal-exec', 'SHELL=true exec "$@"');
  const app = await launchApp(world, desktop);
  await app.dock.evaluate(
    (id) => window.pickle.call('desk', 'openHandoff', { id, target: 'aider' }),
    world.id,
  );
  const page = await app.window('handoff');
  const preview = () => page.getByRole('region', { name: 'Brief' }).textContent();
  const press = (name: string) => page.getByRole('button', { name }).click();
  await expect.poll(preview).toContain(GOAL);
  await expect.poll(() => page.getByLabel('Target').inputValue()).toBe('aider');
  expect(await page.getByRole('button', { name: 'Launch' }).isDisabled()).toBe(true);
  await app.call('updateSettings', { newPickle: { agent: 'codex', model: '' } });
  await page.getByRole('button', { name: 'Continue in a Pickle with Codex' }).waitFor();
  await app.call('updateSettings', { newPickle: { agent: 'pi', model: '' } });

  await page.getByLabel('Target').selectOption('codex');
  await page.getByText('of 20,000 tokens').waitFor();
  await page.getByLabel('Budget').selectOption('2000');
  await page.getByLabel('Tool activity').press('Space');
  await page.getByLabel('On arrival').selectOption('wait');
  await expect.poll(preview).toMatch(/choice: tools[^]*Change nothing/);
  const text = await preview();
  expect(await violations(page)).toEqual([]);
  await app.photograph('handoff');

  await press('Copy');
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(text);
  await press('Save');
  const saved = await page.getByText('Saved to').innerText();
  expect(readFileSync(join(world.home, saved.replace('Saved to ~', '')), 'utf8')).toBe(text);
  await press('Launch Codex');
  await expect.poll(world.started).toEqual({ program: 'codex', cwd: world.project, args: [text] });
  await page.getByText('is starting').waitFor();

  renameSync(world.project, `${world.project} 2`);
  await app.call('updateSettings', { redactPatterns: ['ledger'] });
  await expect.poll(preview).toContain('Never touch the [redacted].');
  await page.getByText('is gone, so what its private files held may show').waitFor();
  await app.photograph('handoff-lost-folder');
  renameSync(`${world.project} 2`, world.project);
  await page.getByRole('button', { name: 'Continue in a Pickle with Codex' }).waitFor();
  await page.getByLabel('Target').selectOption('pi');
  await press('Continue in a Pickle with Pi');
  await expect.poll(() => world.model.prompts()[0]).toContain(GOAL);
  await app.window('card');
  await expect.poll(() => page.isClosed()).toBe(true);
});

it('takes marks from the timeline and patterns from the settings into the next brief', async () => {
  const world = await worldWithSession();
  const app = await launchApp(world, desktop);
  const brief = async () => (await app.call('handoffBrief', { id: world.id })).text;
  await app.dock.evaluate(() => window.pickle.call('desk', 'openHub', { page: 'sessions' }));
  const hub = await app.window('hub');
  await hub.getByText('Add "discount" codes').first().click();
  await hub.getByRole('tab', { name: 'Timeline' }).click();
  expect(await brief()).not.toContain('dead_end');
  await hub.getByLabel('Mark for handoffs').first().selectOption('dead_end');
  await expect.poll(brief).toMatch(/cart.ts.*dead_end/);
  await app.photograph('handoff-marks');

  await hub.getByRole('button', { name: 'Settings' }).click();
  const field = hub.getByLabel('New pattern');

  await field.fill('acme-(');
  await hub.getByText('Unterminated group').waitFor();
  await field.fill('acme-\\d+');
  await field.press('Enter');
  await expect.poll(brief).toContain('./deploy [redacted]');
  expect(await violations(hub)).toEqual([]);
  await app.photograph('handoff-patterns');
  await hub.getByRole('button', { name: 'Remove acme' }).click();
  await expect.poll(brief).toContain('./deploy acme-77');
});
