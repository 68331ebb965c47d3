import { execFileSync } from 'node:child_process';
import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { type App, appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { hostIn } from '../support/host.ts';
import { arrived, crash, keptFor, keptIn } from './unsent-support.ts';

const desktop = useDesktop();

async function replyInOverview(app: App) {
  await app.dock.evaluate(() => window.pickle.call('desk', 'toggleOverview', {}));
  const page = await app.window('overview');
  return { page, reply: page.getByRole('textbox', { name: 'Reply' }) };
}

/** Leaving a setting's field would save it, and only one field can have the caret. */
const typeWithoutLeaving = (field: Locator, text: string) =>
  field.evaluate((input, value) => {
    // React overrides the element's own setter, and would take this for its own change.
    Reflect.set(HTMLInputElement.prototype, 'value', value, input);
    input.dispatchEvent(new Event('input', { bubbles: true }));
  }, text);

test('an unknown command is held back in the queue’s editor and the overview, whose words outlive a crash', async () => {
  const { world, model, app, card, holdTurn } = await appWithCard(desktop);
  await holdTurn();
  await card.type('Later', 'Alt+Enter');
  const editQueued = async (text: string) => {
    await card.page.getByRole('button', { name: 'Edit queued message' }).click();
    await card.page.getByRole('textbox', { name: 'Queued message' }).fill(text);
  };
  await editQueued('/nonesuch');
  await card.page.keyboard.press('Enter');
  await card.sees('That command is not known here');
  await expect.poll(() => card.composer.inputValue()).toBe('/nonesuch');
  await card.composer.fill('');

  const { page, reply } = await replyInOverview(app);
  await reply.fill('/nonesuch');
  await reply.press('Enter');
  await page.getByText('That command is not known here').waitFor();
  expect(await reply.inputValue()).toBe('/nonesuch');
  await reply.fill('Half a reply');
  await crash(app, page);
  await expect.poll(async () => (await card.show()).draft).toBe('Half a reply');
  expect((await app.call('queue', { id: card.id })).queue).toMatchObject([{ text: 'Later' }]);
  expect(model.requests).toHaveLength(1);
  expect(keptIn(world)).toEqual([]);
});

test('words typed into a question outlive closing the card, and other fields’ words a kill and a quit', async () => {
  const { world, app, card } = await appWithCard(desktop, { agent: 'codex' });
  const { id } = await app.call('switchAgent', { id: card.id, agent: 'codex' });
  await app.call('setMode', { id, mode: 'plan' });
  const options = ['Skip', 'Later'].map((label) => ({ label, description: label }));
  const questions = [{ id: 'k', header: 'Key', question: 'Which key?', options }];
  await card.type(`Deploy\nTOOL request_user_input ${JSON.stringify({ questions })}`);
  const answer = { name: 'Your own answer' };
  await card.page.getByRole('textbox', answer).fill('The blue one');
  await app.click(card.page.getByRole('button', { name: 'Close card' }));
  await expect.poll(() => card.page.isClosed()).toBe(true);
  await expect.poll(async () => (await card.show()).draft).toBe('The blue one');

  const reopened = await app.openCard(id);
  await reopened.page.getByRole('textbox', answer).fill('Or the red');
  const openSettings = async (from: App) => {
    await from.dock.evaluate(() => window.pickle.call('desk', 'openHub', { page: 'settings' }));
    return from.window('hub');
  };
  await app.call('updateSettings', { speech: { engine: 'endpoint', url: '', model: '', language: '' } });
  const hub = await openSettings(app);
  await app.focused(hub);
  await hub.getByRole('textbox', { name: 'New pattern' }).fill('sk-very-secret');
  await typeWithoutLeaving(hub.getByRole('textbox', { name: 'Editor' }), 'zed --wait');
  await hub.getByRole('tab', { name: 'Input' }).click();
  await typeWithoutLeaving(hub.getByLabel('Address', { exact: true }), 'https://me:sk-very-secret@localhost');
  await typeWithoutLeaving(hub.getByLabel('API key', { exact: true }), 'sk-very-secret');
  await arrived(hub);
  const nameGroup = async (from: App) => {
    await from.click(from.dock.locator('.tile').last(), 3);
    await from.choose('Move to Group', 'New Group');
    return (await from.window('overview')).getByRole('textbox', { name: 'Name of the group' });
  };
  const name = await nameGroup(app);
  await name.fill('Back off');
  await arrived(name.page());
  // Playwright's pages never lose the focus, which would save the title.
  await reopened.page.getByRole('heading').getByRole('button').click();
  await reopened.page.getByRole('textbox', { name: 'Title' }).fill('Half renamed');
  await arrived(reopened.page);
  await app.kill();
  expect(() => execFileSync('grep', ['-r', '-D', 'skip', '-l', 'sk-very-secret', world.dataFolder])).toThrow(
    expect.objectContaining({ status: 1 }),
  );

  const again = await launchApp(world, desktop);
  expect((await again.call('show', { id })).draft).toBe('Or the red\n\nThe blue one');
  await again.tile('Half renamed').waitFor();
  const keptName = await nameGroup(again);
  await expect.poll(() => keptName.inputValue()).toBe('Back off');
  await keptName.press('Escape');
  const settings = await openSettings(again);
  const editor = async () => (await again.call('snapshot', {})).shared.settings.editor;
  await expect.poll(() => settings.getByRole('textbox', { name: 'Editor' }).inputValue()).toBe('zed --wait');
  expect(await editor()).toBe('');
  await settings.getByRole('button', { name: 'Save', exact: true }).scrollIntoViewIfNeeded();
  await again.photograph('kept-setting');
  await settings.getByRole('button', { name: 'Save', exact: true }).click();
  await expect.poll(editor).toBe('zed --wait');
  await expect.poll(() => keptIn(world)).toEqual([]);

  await (await replyInOverview(again)).reply.fill('And on quitting');
  await again.quit();
  expect((await hostIn(world)).card(id).draft.text).toBe('And on quitting\n\nOr the red\n\nThe blue one');
});

test('a name left in New Group holds no tile in the dock, and is not offered by Rename', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await app.click(app.dock.locator('.tile').last(), 3);
  await app.choose('Move to Group', 'New Group');
  const page = await app.window('overview');
  const name = page.getByRole('textbox', { name: 'Name of the group' });
  await name.fill('Abandoned');
  // As losing the focus does.
  await page.evaluate(() => window.pickle.call('desk', 'closeWindow', {}));
  await name.waitFor({ state: 'detached' });
  await arrived(page);
  expect.soft(keptFor(world, card.id)).toEqual([]);

  await app.call('regroup', { ids: [card.id], group: 'Release' });
  await app.click(app.dock.locator('.group-heading'), 3);
  await app.choose('Rename Group');
  await app.focused(page);
  await name.waitFor();
  await arrived(page);
  expect(await name.inputValue()).toBe('Release');
});
