import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { appWithCard, useDesktop } from '../support/app.ts';
import { entriesOf, PNG } from '../support/world.ts';

const desktop = useDesktop();

test('from any app, the keyboard reaches dock slots, menus, tile order, card size and Undo', async () => {
  const { world, app, card } = await appWithCard(desktop);
  const second = await app.call('create', { cwd: world.project, title: 'Second' });
  await card.composer.press('Escape').catch(() => expect(card.page.isClosed()).toBe(true));
  await expect.poll(() => card.page.isClosed()).toBe(true);
  await app.dock.evaluate(() => window.pickle.call('desk', 'inputReport', {}));
  const press = async (keys: string, thenActive: string) => {
    await desktop.xdotool('key', keys);
    await expect.poll(desktop.activeTitle).toBe(thenActive);
  };
  await press('ctrl+alt+shift+0', 'shop');
  await press('ctrl+0', 'Picky');
  await press('ctrl+2', 'Second');

  await desktop.xdotool('key', 'ctrl+bracketleft');
  await expect.poll(() => app.dock.locator('.tiles .tile-label').allInnerTexts()).toEqual(['Second', 'shop']);
  const page = await app.window('card', second.id);
  await desktop.xdotool('key', 'ctrl+alt+shift+Up');
  await expect.poll(() => app.nativeState(page)).toMatchObject({ height: 540 });

  await desktop.xdotool('key', 'ctrl+shift+k');
  await app.choose('Archive');
  await app.tile('Second').waitFor({ state: 'hidden' });
  await expect.poll(desktop.activeTitle).toMatch(/shop|Picky/);
  await press('ctrl+shift+t', 'Second');
  await desktop.xdotool('key', 'ctrl+n');
  await app.choose('~/shop');
  await expect.poll(() => app.tile('shop').count()).toBe(2);
  await expect.poll(desktop.activeTitle).toBe('shop');
  await press('ctrl+comma', 'Pickle HUD');
});

test('axe finds nothing serious in any window, in either theme', async () => {
  const { world, model, app, card, holdTurn } = await appWithCard(desktop);
  const findings: string[] = [];
  async function audit(name: string, page: Page) {
    await page.evaluate(axe.source);
    for (const colorScheme of ['light', 'dark'] as const) {
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      const { violations, passes } = await page.evaluate(() => globalThis.axe.run());
      expect(passes.length).toBeGreaterThan(0);
      for (const { id, impact, nodes } of violations) {
        if (impact === 'serious' || impact === 'critical')
          findings.push(`${name} ${colorScheme} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
      }
    }
  }
  const inMain = (name: string, input: object) =>
    app.dock.evaluate(([method, value]) => void window.pickle.call('desk', method, value), [name, input]);

  model.replies.set(
    'Rich',
    '# Title\n[link](https://example.com)\n```js\nconst a = "b"; // 1\n```\n| a |\n| - |\n| b |',
  );
  await card.say('Rich\nTHINK\nWRITE a.js one\nRUN false', 'Broken\nFAIL', '/compact');
  await card.page.getByRole('button', { name: '2 steps' }).click();
  for (const line of await card.page.locator('.row .fold-line').all()) await line.click();
  await audit('conversation', card.page);
  await holdTurn();
  const imageId = await app.call('addImage', { mimeType: 'image/png', data: PNG });
  await app.call('send', { id: card.id, text: 'queued', images: [imageId], mode: 'followUp' });
  await card.composer.fill('/');
  await card.page.getByRole('listbox').waitFor();
  await audit('queue and completion', card.page);
  await card.page.getByRole('button', { name: 'Pickle menu' }).click();
  await card.page.getByRole('menu').waitFor();
  await audit('menu', card.page);
  await card.page.getByRole('menuitem', { name: 'Rewind message…' }).click();
  await card.page.getByRole('dialog').waitFor();
  await audit('rewind', card.page);
  await audit('dock', app.dock);

  await inMain('toggleOverview', {});
  const overview = await app.window('overview');
  await overview.getByRole('option').first().waitFor();
  await audit('overview', overview);
  await inMain('toggleOverview', {});
  await desktop.xdotool('key', '--delay', '40', 'ctrl', 'ctrl');
  await audit('quick input', await app.window('quick'));
  await inMain('sketch', { imageId });
  await audit('sketch', await app.window('sketch'));
  const { id: rowId } = entriesOf(await card.file()).find(({ type }) => type === 'compaction');
  await inMain('openReport', { id: card.id, rowId });
  await audit('report', await app.window('report'));
  await app.call('archive', { id: (await app.call('create', { cwd: world.project })).id });
  await audit('toast', await app.window('toast'));
  await inMain('openHub', { page: 'home' });
  const hub = await app.window('hub');
  await audit('home', hub);
  await hub.getByRole('button', { name: 'Settings' }).click();
  for (const tab of await hub.getByRole('tab').all()) {
    await tab.click();
    await audit(await tab.innerText(), hub);
  }
  expect(findings).toEqual([]);
});
