import { expect, test } from 'vitest';
import { type App, appWithCard, launchApp, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

async function replyInOverview(app: App) {
  await app.dock.evaluate(() => window.pickle.call('desk', 'toggleOverview', {}));
  const page = await app.window('overview');
  return { page, reply: page.getByRole('textbox', { name: 'Reply' }) };
}

test('an unknown command is held back in the queue’s editor and the overview, whose words outlive a crash', async () => {
  const { model, app, card, holdTurn } = await appWithCard(desktop);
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
  // Calls arrive in order, so the words have left the page.
  await page.evaluate(() => window.pickle.call('host', 'snapshot', {}));
  const pid = await app.electron.evaluate(
    ({ webContents }, url) =>
      webContents
        .getAllWebContents()
        .find((contents) => contents.getURL() === url)!
        .getOSProcessId(),
    page.url(),
  );
  process.kill(pid, 'SIGKILL');
  await expect.poll(async () => (await card.show()).draft).toBe('Half a reply');
  expect((await app.call('queue', { id: card.id })).queue).toMatchObject([{ text: 'Later' }]);
  expect(model.requests).toHaveLength(1);
});

test('words typed into a question outlive closing the card, and quitting', async () => {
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
  await app.quit();
  const again = await launchApp(world, desktop);
  expect((await again.call('show', { id })).draft).toBe('Or the red\n\nThe blue one');
});
