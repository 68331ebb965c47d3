// Real clicks and key presses, which go wherever the window manager and the page have put the focus.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type App, appWithCard, useDesktop } from '../support/app.ts';
import { PNG } from '../support/world.ts';

const desktop = useDesktop();
const type = (text: string) => desktop.xdotool('type', text);
const press = (...keys: string[]) => desktop.xdotool('key', ...keys);

function handsOn(app: App, { page, composer }: Awaited<ReturnType<App['openCard']>>) {
  const button = (name: string | RegExp) => app.click(page.getByRole('button', { name, exact: true }));
  const item = (name: string) => app.click(page.locator('.menu-item', { hasText: name }));
  return {
    button,
    async pick(name: string) {
      await button('Pickle menu');
      await item(name);
    },
    /** It starts with the key that presses a button. */
    async typingReachesComposer() {
      await type(' fix all');
      await expect.poll(() => composer.inputValue()).toBe(' fix all');
      await expect.poll(() => page.getByRole('menu').count()).toBe(0);
      await press('ctrl+a', 'BackSpace');
      await expect.poll(() => composer.inputValue()).toBe('');
    },
  };
}

test('what is typed after Compact is queued, can be pulled back, and runs even if compaction fails', async () => {
  const { app, card, model } = await appWithCard(desktop);
  await card.say('first', 'second');
  model.compaction = 'hold';
  await handsOn(app, card).pick('Compact');
  await type('fix all\nnow add tests\n');
  await expect.poll(card.shownQueue).toEqual(['fix all', 'now add tests']);
  expect(await card.show()).toMatchObject({ status: 'compacting', archived: false });

  await press('alt+Up');
  await expect.poll(() => card.composer.inputValue()).toBe('fix all\n\nnow add tests');
  await expect.poll(card.shownQueue).toEqual([]);
  await press('alt+Return');
  await expect.poll(card.shownQueue).toHaveLength(1);
  const imageId = await app.call('addImage', { mimeType: 'image/png', data: PNG });
  await app.call('send', { id: card.id, text: 'look', images: [imageId] });
  await card.sees('🖥️ 1 attached');
  await press('alt+Up');
  await card.page.locator('.flash[role=alert]').waitFor();
  expect(await card.shownQueue()).toHaveLength(2);

  await expect.poll(model.held).toBe(1);
  model.compaction = 'fail';
  model.release();
  await card.sees('Done: look');
  await card.wait();
  expect((await card.texts('user')).slice(2)).toEqual(['fix all\n\nnow add tests', 'look']);
});

test('typing reaches the composer after every menu, dialog, edit and button of a card', async () => {
  const { app, card, holdTurn } = await appWithCard(desktop);
  const { page } = card;
  const { button, pick, typingReachesComposer } = handsOn(app, card);
  await card.say('first');
  for (const name of ['Copy resume command', 'Notify in Linux']) {
    await pick(name);
    await typingReachesComposer();
  }
  await button('Pickle menu');
  await app.hover(page.getByRole('menuitem', { name: 'Archive' }));
  await typingReachesComposer();
  await button(/^Model:/);
  await page.getByRole('menuitemradio', { name: 'Small' }).waitFor();
  await type('sma');
  await expect.poll(() => page.getByRole('menuitemradio').allInnerTexts()).toEqual(['Small']);
  await app.photograph('card-models');
  await press('Return');
  await typingReachesComposer();
  await page.getByRole('button', { name: 'Model: Small' }).waitFor();
  await pick('Rewind message…');
  await button('Cancel');
  await typingReachesComposer();
  await button('first');
  await page.getByRole('textbox', { name: 'Title' }).waitFor();
  await type('Renamed\n');
  await typingReachesComposer();

  await holdTurn();
  await card.send('later', 'followUp');
  await button('Edit queued message');
  await page.getByRole('textbox', { name: 'Queued message' }).waitFor();
  await type(' on\n');
  await typingReachesComposer();
  await expect.poll(card.shownQueue).toEqual(['later on']);
  for (const name of ['Remove queued message', 'Stop']) {
    await button(name);
    await typingReachesComposer();
  }
  await expect
    .poll(card.show)
    .toMatchObject({ title: 'Renamed', status: 'stopped', notify: false, archived: false });
});

test('a question is answered on purpose, and never by typing', async () => {
  const { world, app } = await appWithCard(desktop);
  world.installExtension();
  const card = await app.newCard();
  const { button, typingReachesComposer } = handsOn(app, card);
  const yes = card.page.getByRole('button', { name: 'Yes' });
  await card.type('/survey ');
  await button('Postgres');
  await yes.waitFor();
  await typingReachesComposer();

  await expect.poll(() => yes.isEnabled()).toBe(true);
  await yes.focus();
  await type('y es');
  await expect.poll(() => card.composer.inputValue()).toBe('y es');
  await yes.focus();
  await press('space');
  await card.page.getByRole('textbox', { name: 'Name the branch' }).waitFor();
  await type(' more');
  await expect.poll(() => card.composer.inputValue()).toBe('y es more');

  // A held Return answers once, and does not go on to send the draft.
  await app.click(card.page.getByRole('textbox', { name: 'Name the branch' }));
  await type('tax');
  await card.page.keyboard.down('Enter');
  await card.page.getByRole('textbox', { name: 'Edit the commit message' }).waitFor();
  await card.page.keyboard.down('Enter');
  await card.page.keyboard.up('Enter');
  await button('Answer');
  await card.sees('Answers: ["Postgres",true,"tax","Add tax"]');
  expect(await card.composer.inputValue()).toBe('y es more');
});

test('a dock menu takes the keys, no letter chooses from it, and the focus goes back', async () => {
  const { world, app, card } = await appWithCard(desktop);
  const heard = world.write('heard', '');
  world.own(
    spawn('xterm', ['-T', 'editor', '-e', 'sh', '-c', 'exec cat > heard'], {
      env: world.env,
      cwd: world.home,
    }),
  );
  await expect.poll(desktop.activeTitle).toBe('editor');
  const openers = [
    () => app.click(app.tile('shop'), 3),
    () => app.click(app.dock.locator('.grip')),
    () => app.click(app.dock.getByRole('button', { name: 'New Pickle' })),
  ];
  for (const open of openers) {
    await open();
    await app.menu();
    await type('a cq');
    await press('Down', 'Down', 'Up');
    await app.closeMenu();
    await expect.poll(desktop.activeTitle).toBe('editor');
  }
  await openers[0]();
  await app.choose('Pin Picky Input');
  await app.dock.getByRole('button', { name: /pinned/ }).waitFor();
  await expect.poll(desktop.activeTitle).toBe('editor');
  await type('only this\n');
  await expect.poll(() => readFileSync(heard, 'utf8')).toBe('only this\n');
  expect(await card.show()).toMatchObject({ archived: false, draft: '' });
});

test('keys typed while a card opens are its own', async () => {
  const { world, app, card } = await appWithCard(desktop);
  const { id } = await app.call('create', { cwd: world.project, title: 'Second' });
  await app.click(card.composer);
  await type('mine');
  await expect.poll(() => card.composer.inputValue()).toBe('mine');
  await press('ctrl+2');
  await desktop.xdotool('type', 'Fix it, +1 & all!\nnexx');
  await press('BackSpace', 't');
  await expect.poll(world.model.prompts).toEqual(['Fix it, +1 & all!']);
  await expect.poll(async () => (await app.call('show', { id })).draft).toBe('next');
  expect(await card.composer.inputValue()).toBe('mine');

  await press('ctrl+1');
  await app.focused(card.page);
  const third = await app.call('create', { cwd: world.project, title: 'Third' });
  await app.tile('Third').waitFor();
  await desktop.whileWindowManagerLags(() => press('ctrl+3', 'o', 'k', 'ctrl+w'));
  await expect.poll(async () => (await app.call('show', { id: third.id })).draft).toBe('ok');
  await expect.poll(() => app.pagesNamed('card', third.id)).toEqual([]);
  expect(await card.composer.inputValue()).toBe('mine');

  // They stay its own when another card is asked for before they have arrived.
  await app.focused(card.page);
  const drafts = () => Promise.all([third.id, id].map(async (id) => (await app.call('show', { id })).draft));
  await desktop.whileWindowManagerLags(async () => {
    await press('ctrl+3', 'a', 'y');
    await (await app.window('card', third.id)).getByRole('textbox', { name: 'Message' }).waitFor();
    await press('ctrl+2', 's');
    await expect.poll(drafts).toEqual(['okay', 'nexts']);
  });
});

test('keys typed for the overview or Quick Input do not reach the card that still has the focus', async () => {
  const { app, card } = await appWithCard(desktop);
  // On a busy machine the first opening's frame can be reported during the second, before its page has heard of that.
  const slowPage = await app.electron.evaluateHandle(({ app }) => {
    const [reopened, heard] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    let isReopened = false;
    app.on('web-contents-created', (_event, page) => {
      const { executeJavaScript, send } = page;
      const isOverview = () => page.getURL().includes('page=overview');
      page.executeJavaScript = async (code) => {
        const answer = await executeJavaScript.call(page, code);
        return isOverview() ? reopened.promise : answer;
      };
      page.send = async (channel, event) => {
        if (event?.type === 'overview' && event.view && isReopened) await (reopened.resolve(), heard.promise);
        if (event?.type === 'overview' && !event.view) isReopened = true;
        send.call(page, channel, event);
      };
    });
    return heard;
  });
  await press('ctrl+k');
  const overview = await app.window('overview');
  const search = overview.getByRole('combobox');
  await app.focused(overview);
  await search.waitFor();
  await press('Escape');
  await app.focused(card.page);
  await desktop.whileWindowManagerLags(() => press('ctrl+k', 'a', 'b'));
  await app.focused(overview);
  await slowPage.evaluate((heard) => heard.resolve());
  await expect.poll(() => search.inputValue()).toBe('ab');
  await press('ctrl+k');
  await app.focused(card.page);

  const { shortcuts } = (await app.call('snapshot', {})).shared.settings;
  const quickInput = { kind: 'accelerator', accelerator: 'Control+Shift+J' };
  await app.call('updateSettings', { shortcuts: { ...shortcuts, quickInput } });
  // Answers once the shortcuts are in effect.
  await app.dock.evaluate(() => window.pickle.call('desk', 'inputReport', {}));
  await desktop.whileWindowManagerLags(() => press('ctrl+shift+j', 'c', 'd'));
  await expect.poll(() => app.pagesNamed('quick')[0].getByRole('textbox').inputValue()).toBe('cd');
  expect(await card.composer.inputValue()).toBe('');
});

test('the Hub and Quick Input give the caret back too', async () => {
  const { world, app } = await appWithCard(desktop);
  for (const title of ['Old one', 'Old two', 'Old three'])
    await app.call('archive', { id: (await app.call('create', { cwd: world.project, title })).id });
  await app.call('open', {});
  const hub = await app.window('hub');
  const button = (name: string) => hub.getByRole('button', { name, exact: true }).first().click();
  const search = hub.getByRole('searchbox');
  const caretIsInSearch = () => expect.poll(() => hub.locator('[type=search]:focus').count()).toBe(1);
  await button('Settings');
  await hub.getByRole('tab', { name: 'Pickles and workspace' }).click();
  await search.fill('old');
  for (const names of [['Delete…', 'Cancel'], ['Delete…', 'Delete'], ['Restore']]) {
    for (const name of names) await button(name);
    await caretIsInSearch();
  }
  await button('Sessions');
  await search.fill('nothing like it');
  await button('Show all sessions');
  await caretIsInSearch();

  await button('Settings');
  await hub.getByRole('tab', { name: 'General' }).click();
  await app.feelFocus(hub);
  const editor = async () => (await app.call('snapshot', {})).shared.settings.editor;
  await hub.getByRole('textbox', { name: 'Editor' }).fill('kitty ');
  await app.glanceAway(hub);
  expect(await editor()).toBe('');
  await type('nvim \n');
  await expect.poll(() => hub.locator('.text-setting:focus').inputValue()).toBe('kitty nvim');
  await type(' -R');
  await expect.poll(() => hub.locator('.text-setting:focus').inputValue()).toBe('kitty nvim -R');
  await press('ctrl+w');
  await expect.poll(editor).toBe('kitty nvim -R');

  await press('--delay', '40', 'ctrl', 'ctrl');
  const quick = await app.window('quick');
  await app.focused(quick);
  const recipient = quick.getByRole('combobox');
  await recipient.focus();
  await type('show old');
  await expect.poll(() => quick.getByRole('textbox').inputValue()).toBe('show old');
  expect(await recipient.locator(':checked').innerText()).toBe('To Picky');
});
