import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { begins, hookWorld } from '../checkpoints/hook-support.ts';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { launchApp, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

it('links an agent after a preview, shows its hooks firing, pauses them and unlinks it', async () => {
  const world = await hookWorld();
  const settings = join(world.home, '.claude/settings.json');
  world.write('.gemini/settings.json', '{"theme": ');
  world.link('codex');
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  const dialog = hub.getByRole('dialog');
  const press = (name: string) => hub.getByRole('button', { name, exact: true }).press('Enter');
  await press('Checkpoints');

  await hub.getByText('Not trusted').waitFor();

  await press('Link… Gemini CLI');
  expect(await dialog.getByRole('alert').innerText()).toContain('cannot be edited');
  await press('Cancel');
  await dialog.waitFor({ state: 'detached' });

  await press('Link… Claude Code');
  await dialog.getByText('~/.claude/settings.json').waitFor();
  expect(existsSync(settings)).toBe(false);
  await dialog.getByRole('combobox').selectOption('all');
  await app.photograph('agent-link-preview');
  await hub.evaluate('Promise.all(document.getAnimations().map((one) => one.finished))');
  expect(await accessibilityFaults(hub)).toEqual([]);
  await press('Link');
  await hub.getByText('No hook has fired yet.').waitFor();

  // The hook runs on the app's own runtime, with no Node on its path.
  const { command } = JSON.parse(readFileSync(settings, 'utf8')).hooks.PreToolUse[0].hooks[0];
  await world.start(['/usr/bin/env', 'PATH=', '/bin/sh', '-c', command], begins('ls')).done;
  // The open page may already have found that no agent runs it.
  expect(world.open()).toEqual([expect.stringMatching(/^(running|interrupted): ls$/)]);
  await hub.getByText(/Last fired/).click();
  await hub.getByText('PreToolUse').waitFor();
  await app.photograph('agent-links');
  expect(await accessibilityFaults(hub)).toEqual([]);

  await hub.getByRole('switch', { name: 'Pause hooks and recovery' }).press('Space');
  await expect.poll(async () => (await app.call('agentLinks', {})).paused).toBe(true);

  await press('Unlink… Claude Code');
  await dialog.getByText('Deleted').first().waitFor();
  await press('Unlink');
  await expect.poll(() => existsSync(settings)).toBe(false);
});
