import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { appWithCard, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

test('a message is pinned from its row or from the compaction that dropped it, and unpinned on the card', async () => {
  const { world, app, card: pickle } = await appWithCard(desktop);
  const { page: card, id } = pickle;
  await pickle.say(
    `Keep every price in cents${'\nand so on'.repeat(18)}`,
    'Never touch the migrations folder',
    'Add the tax page',
  );
  await card
    .locator('.row', { hasText: /^Keep every price/ })
    .getByRole('button', { name: 'Remember this' })
    .click();
  await pickle.say('/compact');
  await card.getByRole('button', { name: /Session compacted/ }).click();
  const dropped = card.getByRole('region', { name: /no longer sees/ });
  await dropped.getByRole('listitem').filter({ hasText: 'migrations' }).getByRole('button').click();
  await world.json('goal', id, 'Ship the tax page');
  await card.getByRole('button', { name: /Pinned: 3/ }).click();
  await app.photograph('pinned');
  await app.call('updateSettings', { textSize: 'larger' });
  await (await app.electron.browserWindow(card)).evaluate((window) => window.setBounds({ height: 320 }));
  await card.waitForFunction('innerHeight === 320');
  const bottomOf = (target: Locator) => target.evaluate((element) => element.getBoundingClientRect().bottom);
  const unpin = card.getByRole('button', { name: 'Unpin' }).first();
  expect(await bottomOf(pickle.composer)).toBeLessThan(320);
  expect(await bottomOf(unpin)).toBeLessThan(await bottomOf(card.locator('.pinned-list')));
  await unpin.click();
  await expect.poll(() => world.json('remember', id)).toEqual(['Never touch the migrations folder']);
});
