import { existsSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { isAlive, findProcesses } from '../../native/os/processes.ts';
import { appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { smallDisk } from '../support/small-disk.ts';
import { promptsIn } from '../support/world.ts';

const desktop = useDesktop();

test('the menu has its three groups, guards its items, and toggles the banner', async () => {
  const { app, card, holdTurn, model } = await appWithCard(desktop);
  const { page } = card;
  const read = async (selector: string) => {
    await page.getByRole('button', { name: 'Pickle menu' }).click();
    await page.getByRole('menu').waitFor();
    const labels = await page.locator(selector).allInnerTexts();
    await app.photograph('card-menu');
    await page.keyboard.press('Escape');
    await page.getByRole('menu').waitFor({ state: 'hidden' });
    return labels;
  };
  expect(await read('.menu-label, .menu-item')).toEqual([
    'QUICK',
    'Copy resume command',
    'Sync from Pi session',
    'SETTINGS',
    'Report completion to the main agent',
    'Notify in Linux when complete',
    'SESSION',
    'Duplicate',
    'Duplicate into a worktree',
    'Compact',
    'Rewind message…',
    'Continue with…',
    'Hand off…',
    'Stop session',
    'Archive',
  ]);
  const disabled = () => read('.menu-item[data-disabled]');
  expect(await disabled()).toEqual([
    'Copy resume command',
    'Sync from Pi session',
    'Duplicate',
    'Duplicate into a worktree',
    'Compact',
    'Rewind message…',
    'Continue with…',
    'Hand off…',
    'Stop session',
  ]);
  await holdTurn('Quiet');
  expect(await disabled()).toEqual(['Compact', 'Continue with…']);

  await card.pick('Notify in Linux when complete');
  await expect.poll(async () => (await card.show()).notify).toBe(false);
  await app.whileAway(() => (model.release(), card.wait()));
  await card.pick('Notify in Linux when complete');
  await expect.poll(async () => (await card.show()).notify).toBe(true);
  await app.whileAway(async () => {
    await card.say('Loud');
    await expect.poll(desktop.banners).toEqual([{ summary: 'Completed: Quiet', body: 'Done: Loud' }]);
  });
});

test('compaction leaves the composer live, and its row opens to a report', async () => {
  const { app, card, model } = await appWithCard(desktop);
  await card.say('first', 'second\nBIG');
  model.compaction = 'hold';
  await card.pick('Compact');
  await card.page.locator('.compacting', { hasText: 'Compacting…' }).waitFor();
  await card.type('a', 'Alt+Enter');
  await card.type('b');
  await expect.poll(card.shownQueue).toEqual(['a', 'b']);
  await app.photograph('card-compacting');
  await expect.poll(model.held).toBe(1);
  model.compaction = 'answer';
  model.release();
  await card.sees('Done: b');
  expect((await card.shownPrompts()).slice(2)).toEqual(['a', 'b']);

  await card.page.getByRole('button', { name: /^Session compacted 128k → ~[\d.]+k?$/ }).click();
  await card.sees('Ship the tax page.');
  await app.photograph('card-compacted');
  await card.page.getByRole('button', { name: 'Open as Report' }).click();
  const report = await app.window('report');
  await expect
    .poll(() => report.locator('.outline button').allInnerTexts())
    .toEqual(expect.arrayContaining(['Goal', 'Progress', 'Next steps']));
  await report.keyboard.press('Control+f');
  await report.keyboard.type('THE helper');
  await report.getByText(/^1 of \d$/).waitFor();
  expect(await report.evaluate(() => [...CSS.highlights.get('current-match')!].map(String))).toEqual([
    'the helper',
  ]);
  await app.photograph('report');
  await report.getByRole('button', { name: 'Copy', exact: true }).click();
  await expect.poll(desktop.clipboard).toContain(model.summary);

  model.compaction = 'fail';
  await card.type('/compact again');
  await card.page.getByRole('alert').getByText('The summary was refused').waitFor();
});

test('kill -9 during compaction loses nothing, runs nothing unasked and orphans no Pi', async () => {
  const { world, app, card, model } = await appWithCard(desktop);
  await card.say('first', 'second');
  model.compaction = 'hold';
  await card.type('/compact keep it short');
  await expect.poll(model.held).toBe(1);
  await card.type('one');
  await card.type('two', 'Alt+Enter');
  await expect.poll(card.shownQueue).toEqual(['one', 'two']);
  const [pi] = (await findProcesses(['pi-rpc'])).filter(
    ({ parentPid }) => parentPid === app.electron.process().pid,
  );
  await app.kill();
  await expect.poll(() => isAlive(pi.pid)).toBe(false);

  const restarted = await launchApp(world, desktop);
  const again = await restarted.openCard(card.id);
  await again.sees('Paused after an interruption');
  expect(await again.shownStatus()).toBe('Interrupted');
  expect(await again.shownQueue()).toEqual(['one', 'two']);
  expect(model.requests).toHaveLength(2);
  await restarted.photograph('card-interrupted');
  await again.page.getByRole('button', { name: 'Resume' }).click();
  await again.sees('Done: two');
  expect(promptsIn(await again.file())).toEqual(['first', 'second', 'one', 'two']);
});

test('rewind, Sync and earlier branches work from the menu, /tree and the keyboard', async () => {
  const { app, card, holdTurn } = await appWithCard(desktop);
  const { page, composer } = card;
  await card.say('Plan the tax page', 'Use a table');
  await holdTurn('Style it');
  await composer.fill('my draft');
  await card.pick('Rewind message…');
  await page.getByRole('radio', { name: /Style it HOLD Current/ }).waitFor();
  await page.getByRole('radio', { name: /Use a table/ }).click();
  await page.getByRole('button', { name: 'Rewind', exact: true }).click();
  await expect.poll(() => composer.inputValue()).toBe('Use a table\n\nmy draft');
  await expect.poll(card.shownPrompts).toEqual(['Plan the tax page']);

  await card.pick('Sync from Pi session');
  await expect.poll(card.shownPrompts).toHaveLength(3);

  await card.type('/tree');
  await expect.poll(() => page.locator('.choice input:focus').count()).toBe(1);
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect.poll(() => composer.inputValue()).toBe('Use a table');
  await card.type('Use a list');
  await card.sees('Done: Use a list');

  await card.type('/tree');
  await page.getByRole('radio', { name: /Style it HOLD 2 messages/ }).click();
  await app.photograph('card-rewind');
  await page.getByRole('button', { name: 'Switch branch' }).click();
  await expect.poll(card.shownPrompts).toEqual(['Plan the tax page', 'Use a table', 'Style it\nHOLD']);
});

test('Sync offers the rewound branch once a message has been sent, and leaves the caret alone', async () => {
  const { app, card } = await appWithCard(desktop);
  await card.say('one', 'two', 'three');
  await card.rewindTo('two');
  await expect.poll(() => card.composer.inputValue()).toBe('two');
  await card.type('another');
  await card.sees('Done: another');
  await card.pick('Sync from Pi session');
  const offer = card.page.getByRole('list', { name: 'Earlier branches' });
  await offer.getByText('three').waitFor();
  await expect.poll(() => card.page.locator('.composer textarea:focus').count()).toBe(1);
  await app.photograph('card-branches');
  await offer.getByRole('button', { name: 'Switch branch' }).click();
  await expect.poll(card.shownPrompts).toEqual(['one', 'two', 'three']);
  await offer.waitFor({ state: 'hidden' });
});

test('the copied resume command continues in a terminal, live in the card, while our input waits', async () => {
  const { world, app, card, model } = await appWithCard(desktop, { project: `it's a "shop" $HOME` });
  await card.say('first');
  await card.pick('Copy resume command');
  await expect.poll(desktop.clipboard).toContain('pi --session');
  world.paste(`${await desktop.clipboard()} --print $'In the terminal\\nHOLD'`);
  await card.sees('Another Pi is running this session.');
  await expect.poll(card.shownPrompts).toEqual(['first', 'In the terminal\nHOLD']);
  await card.type('From the card');
  await expect.poll(card.shownQueue).toEqual(['From the card']);
  await app.photograph('card-elsewhere');

  await app.click(app.tile('first'), 3);
  expect(await app.menu()).toContainEqual(expect.objectContaining({ label: 'Stop', enabled: false }));
  await app.closeMenu();
  await expect.poll(model.held).toBe(1);
  model.release();
  await card.sees('Done: From the card');
  expect(model.prompts()).toEqual(['first', 'In the terminal\nHOLD', 'From the card']);
});

test('Duplicate, Archive with Undo, and restoring and deleting in the Hub', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await card.say('Tax page');
  await card.pick('Duplicate');
  await app.tile('Tax page (copy)').waitFor();
  const copy = (await app.call('snapshot', {})).pickles.find(({ title }) => title.endsWith('(copy)'))!;
  await (await app.window('card', copy.id)).getByText('Done: Tax page').waitFor();

  await card.pick('Archive').catch(() => expect(card.page.isClosed()).toBe(true));
  const toast = await app.window('toast');
  await toast.getByText('Archived “Tax page”').waitFor();
  await expect.poll(() => app.tile('Tax page').count()).toBe(1);
  await app.photograph('toast');
  await app.click(toast.getByRole('button', { name: 'Undo' }));
  await expect.poll(() => app.tile('Tax page').count()).toBe(2);

  await (
    await app.openCard(copy.id)
  ).page
    .getByRole('button', { name: 'Open reply as a report' })
    .press('Enter');
  const report = await app.window('report');
  await app.click(app.dock.locator('.grip'));
  await app.choose('Settings…');
  const hub = await app.window('hub');
  for (const id of [card.id, copy.id]) await app.call('archive', { id });
  await app.photograph('hub-general');
  await hub.getByRole('tab', { name: 'Pickles and workspace' }).click();
  const rows = hub.getByRole('region', { name: 'Archived sessions' }).getByRole('listitem');
  await expect.poll(() => rows.count()).toBe(2);
  await app.photograph('hub-archived');
  await hub.getByRole('searchbox').fill('COPY');
  await expect.poll(() => rows.count()).toBe(1);
  await rows.getByRole('button', { name: 'Delete…' }).click();
  await hub.getByText('Its session file moves to the trash.').waitFor();
  await app.photograph('hub-delete');
  expect(existsSync(copy.file!)).toBe(true);
  await hub.getByRole('button', { name: 'Delete', exact: true }).click();
  await hub.getByText('No archived session matches.').waitFor();
  expect(existsSync(copy.file!)).toBe(false);
  const left = () => ({ report: !report.isClosed(), undo: app.pagesNamed('toast').length > 0 });
  // Sooner than the toast would leave by itself.
  await expect.poll(left, { timeout: 4000 }).toEqual({ report: false, undo: false });
  expect(readdirSync(`${world.home}/.local/share/Trash/files`)).toEqual([copy.file!.split('/').at(-1)]);

  await hub.getByRole('searchbox').fill('');
  await rows.getByRole('button', { name: 'Restore' }).click();
  await app.tile('Tax page').waitFor();
});

test("a folder is trusted on the card, Pi's own compaction looks like ours, and a rewind outlives a restart", async () => {
  const { world, app, model } = await appWithCard(desktop, { piSettings: { defaultModel: 'small' } });
  world.write('blog/.pi/APPEND_SYSTEM.md', 'Speak like a pirate.');
  const card = await app.newCard(`${world.home}/blog`);
  await card.sees('Trust this folder?');
  await app.photograph('card-trust');
  await card.page.getByRole('button', { name: 'Trust', exact: true }).click();
  await card.page.getByText('Trust this folder?').waitFor({ state: 'hidden' });
  await card.say('first');
  expect(JSON.stringify(model.requests)).toContain('pirate');

  model.compaction = 'hold';
  await card.type('second\nBIG');
  await card.page.locator('.compacting').waitFor();
  await expect.poll(model.held).toBe(1);
  model.compaction = 'answer';
  model.release();
  await card.sees(/^128k → ~/);
  await card.rewindTo('second\nBIG');
  await app.quit();
  const again = await (await launchApp(world, desktop)).openCard(card.id);
  await expect.poll(again.shownPrompts).toEqual(['first']);
  expect(await again.composer.inputValue()).toBe('second\nBIG');
});

test('a full disk is named on the card, which keeps the message', async ({ skip }) => {
  const { world, card } = await appWithCard(desktop);
  const disk = smallDisk(world, `${world.home}/.pi/agent/sessions`, skip);
  disk.fill();
  await card.type('Keep me');
  await card.sees('The disk is full');
  expect(await card.shownQueue()).toEqual(['Keep me']);
  disk.free();
  await card.page.getByRole('button', { name: 'Retry' }).click();
  await card.sees('Done: Keep me');
});
