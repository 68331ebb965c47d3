import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { type App, appWithCard, useDesktop } from '../support/app.ts';
import { SCREEN } from '../support/desktop.ts';
import { pickleOn } from '../support/host.ts';

const desktop = useDesktop();
const shortcutsReady = (app: App) => app.dock.evaluate(() => window.pickle.call('desk', 'inputReport', {}));

async function start(app: App, cwd: string, title: string, text?: string) {
  const pickle = pickleOn(app.call, (await app.call('create', { cwd, title, text })).id);
  await pickle.wait();
  return pickle;
}

test('the shortcut goes through what needs the person, and a crowded dock keeps it in sight', async () => {
  const { world, app, card } = await appWithCard(desktop);
  world.installExtension();
  for (let number = 410; number < 434; number++) await start(app, world.project, `Review PR ${number}`);
  await expect.poll(desktop.activeTitle).toBe('shop');
  await card.say('In front');
  const result = await start(app, world.project, 'Result', 'Hello');
  const failure = await start(app, world.project, 'Failure', 'Break\nFAIL');
  const question = await start(app, world.project, 'Question', 'Go\nRUN echo guarded');
  const banners = async () => (await desktop.banners()).map(({ summary }) => summary);
  await expect
    .poll(async () => (await banners()).sort())
    .toEqual(['Completed: Result', 'Failed: Failure', 'Needs an answer: Question']);
  await desktop.closeBanners();

  await app.dock.getByRole('button', { name: /^\d+ more, Idle/ }).waitFor();
  for (const title of ['In front', 'Result', 'Failure', 'Question'])
    expect((await app.pointOf(app.tile(title))).y).toBeLessThan(SCREEN.height - 70);
  const filled = () =>
    app.dock
      .locator('.tile')
      .evaluateAll((tiles) =>
        tiles
          .filter((tile) => getComputedStyle(tile).backgroundColor.startsWith('rgb('))
          .map((tile) => tile.ariaLabel),
      );
  await expect.poll(filled).toEqual(['Question, Needs an answer, unread']);
  expect(await app.tile('Review PR 433').innerText()).toBe('PR 433');
  await app.click(app.dock.locator('.grip'));
  expect((await app.menu()).slice(0, 4).map(({ label }) => label)).toEqual([
    '3 need you',
    'Question — Needs an answer',
    'Failure — Failed',
    'Result — Completed',
  ]);
  await app.photograph('crowded');
  await app.closeMenu();

  await shortcutsReady(app);
  const press = async (thenActive: string) => {
    await desktop.xdotool('key', 'ctrl+alt+shift+0');
    await expect.poll(desktop.activeTitle).toBe(thenActive);
  };
  // The failure has been read by the second round, and is still ahead of the result.
  const placeOf = async ({ id }: { id: string }) =>
    (await app.call('snapshot', {})).shared.settings.openCards[id];
  await press('Question');
  const place = await placeOf(question);
  await press('Failure');
  expect(await placeOf(failure)).toMatchObject({ x: place.x, width: place.width });
  for (const title of ['Result', 'Question']) await press(title);
  for (const { id } of [failure, result]) await expect.poll(() => app.pagesNamed('card', id)).toEqual([]);
  await app.call('markUnread', result);
  await (await app.window('card', question.id)).getByRole('button', { name: 'Yes' }).click();
  const offered = (text: string) =>
    expect
      .poll(() =>
        app
          .pagesNamed('toast')
          .at(-1)
          ?.locator('p')
          .innerText()
          .catch(() => ''),
      )
      .toContain(text);
  await offered('Next: “Failure” · Failed');
  await app.photograph('next');
  expect(await desktop.activeTitle()).toBe('Question');
  await question.wait();
  await press('Failure');
  await desktop.xdotool('key', 'Escape');
  await offered('Next: “Result”');
  expect(await failure.show()).toMatchObject({ status: 'failed', dismissed: true });
});

test('the overview answers in place, keeps unsent words, and finds Pickles, past sessions and commands', async () => {
  const { world, app, card } = await appWithCard(desktop);
  world.installExtension();
  world.model.replies.set(
    'Invoice totals',
    `Done: Invoice totals\n\n${'And so on. '.repeat(30)}\n\nThe end.`,
  );
  await card.say('Invoice totals');
  const old = await start(app, world.project, 'Coupon codes', 'Hello');
  await app.call('archive', old);
  await start(app, world.project, 'Deploy', 'Go\nRUN echo guarded');
  const message = { role: 'user', content: 'Shipping labels' };
  const entry = {
    type: 'user',
    message,
    sessionId: 'past',
    uuid: '1',
    cwd: world.project,
    timestamp: new Date(2020, 1),
  };
  world.write('.claude/projects/-shop/past.jsonl', `${JSON.stringify(entry)}\n`);
  await app.call('updateSettings', { unwatchedAgents: ['claude-code'] });
  await expect.poll(() => app.call('sessions', { agent: 'claude-code' })).toHaveLength(1);

  await expect.poll(desktop.activeTitle).toBe('Invoice totals');
  await desktop.xdotool('key', 'ctrl+k');
  const page = await app.window('overview');
  const rows = () => page.getByRole('option').allInnerTexts();
  await expect
    .poll(rows)
    .toEqual([
      expect.stringMatching(/^Deploy\nAllow this command\?\nshop\nPi\n\d+ (s|min)\n\$/),
      expect.stringMatching(/^Invoice totals\nDone: Invoice totals/),
    ]);
  await expect.poll(() => page.getByRole('button', { name: 'Yes' }).isEnabled()).toBe(true);
  await app.focused(page);
  await app.photograph('overview');
  await desktop.xdotool('key', 'Tab', 'Return');
  // The rows move until the turn has ended.
  await page.getByRole('option', { name: /^Completed Deploy/ }).waitFor();
  await page.getByRole('option', { name: /Invoice totals/ }).click();
  await page.getByRole('region', { name: 'Invoice totals' }).getByText('The end.').waitFor();
  await app.photograph('overview-reply');
  await desktop.xdotool('key', 'Tab', 'type', 'Thanks\nand one more');
  await expect.poll(() => page.getByRole('textbox', { name: 'Reply' }).inputValue()).toBe('and one more');
  await desktop.xdotool('key', 'Escape');
  await expect.poll(() => card.composer.inputValue()).toBe('and one more');
  await expect.poll(card.shownPrompts).toEqual(['Invoice totals', 'Thanks']);

  await shortcutsReady(app);
  const find = async (typed: string, first: string) => {
    await desktop.xdotool('key', 'ctrl+alt+shift+9');
    await app.focused(page);
    await desktop.xdotool('type', typed);
    await expect.poll(() => page.getByRole('combobox').inputValue()).toBe(typed);
    await expect.poll(async () => (await rows())[0]).toContain(first);
    await app.photograph(`find-${typed.replace(' ', '-')}`);
    await desktop.xdotool('key', 'Return');
    await expect.poll(async () => (await app.nativeState(page))?.visible).toBe(false);
  };
  for (const [typed, title] of [
    ['dply', 'Deploy'],
    ['coup cod', 'Coupon codes'],
    ['shiplab', 'Shipping labels'],
  ]) {
    await find(typed, title);
    await expect.poll(desktop.activeTitle).toBe(title);
  }
  await find('theme dark', 'Theme › Dark');
  expect((await app.call('snapshot', {})).shared.settings.theme).toBe('dark');
});

test('tiles group by project or by name, a folded group shows its worst, and archiving the finished can be undone', async () => {
  const { world, app, card } = await appWithCard(desktop);
  mkdirSync(`${world.home}/blog`);
  await card.say('Totals');
  const post = await start(app, `${world.home}/blog`, 'Post', 'Hello');
  await start(app, `${world.home}/blog`, 'Feed', 'Break\nFAIL');
  await desktop.closeBanners();
  const shown = () => app.dock.locator('.tiles :is(.group-heading, .tile-label)').allInnerTexts();
  await expect.poll(shown).toEqual(['blog', 'Post', 'Feed', 'shop', 'Totals']);
  await app.click(app.dock.getByRole('button', { name: 'blog', exact: true }));
  await app.dock.getByRole('button', { name: 'blog, Failed, 2 need you' }).waitFor();

  await app.click(app.tile('Totals'), 3);
  await app.choose('Move to Group', 'New Group…');
  const page = await app.window('overview');
  await app.focused(page);
  await app.photograph('group-name');
  await desktop.xdotool('type', 'Release\n');
  await expect.poll(shown).toEqual(['Release', 'Totals', 'blog']);

  await app.click(app.dock.locator('.grip'));
  await app.choose('Archive All Finished (2)');
  await expect.poll(shown).toEqual(['Feed']);
  const toast = await app.window('toast');
  await toast.getByText('Archived 2 Pickles').waitFor();
  await app.click(toast.getByRole('button', { name: 'Undo' }));
  await expect.poll(shown).toEqual(['Release', 'Totals', 'blog']);
  await expect.poll(post.show).toMatchObject({ archived: false, unread: true });

  // The second click of a double-click lands on the next Pickle's button.
  await app.dock.evaluate(() => window.pickle.call('desk', 'toggleOverview', {}));
  const dismiss = (name: string) =>
    page.getByRole('region', { name }).getByRole('button', { name: 'Dismiss' });
  await dismiss('Feed').click();
  await dismiss('Post').hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.evaluate(() => window.pickle.call('host', 'snapshot', {}));
  expect(await post.show()).toMatchObject({ unread: true });
});

test('the settings take effect, and a reply in a toast keeps its Markdown', async () => {
  const { model, app, card } = await appWithCard(desktop);
  await app.dock.evaluate(() => window.pickle.call('desk', 'openHub', { page: 'settings' }));
  const hub = await app.window('hub');
  const fontSize = () => card.composer.evaluate((field) => getComputedStyle(field).fontSize);
  expect(await fontSize()).toBe('13px');
  await hub.getByRole('combobox', { name: 'Text size' }).selectOption('Larger');
  await expect.poll(fontSize).toBe('16.25px');
  await hub.getByRole('switch', { name: 'Quiet hours' }).click();
  await hub.getByLabel('Quiet from').fill('21:30');
  await hub.getByRole('textbox', { name: 'Editor' }).fill('zed');
  await hub.getByRole('tab', { name: 'Pickles and workspace' }).click();
  await hub.getByLabel('Default model').fill('small');
  await hub.keyboard.press('Enter');
  await expect
    .poll(async () => (await app.call('snapshot', {})).shared.settings)
    .toMatchObject({
      editor: 'zed',
      quietHours: { on: true, from: '21:30', to: '08:00' },
      newPickle: { agent: 'pi', model: 'small' },
    });
  await app.call('updateSettings', { quietHours: { on: false, from: '21:30', to: '08:00' } });
  await app.click(app.dock.getByRole('button', { name: 'New Pickle' }));
  await app.choose('~/shop');
  await expect.poll(() => app.tile('shop').count()).toBe(2);
  const made = (await app.call('snapshot', {})).pickles.find(({ id }) => id !== card.id)!;
  await pickleOn(app.call, made.id).say('Hello');
  expect(model.requests.at(-1)).toMatchObject({ model: 'small' });

  model.replies.set(
    'State?',
    '1. Fix rounding\n2. Add tests\n\n| Repo | State |\n| - | - |\n| shop | green |',
  );
  await app.call('ask', { text: 'State?' });
  const toast = await app.window('toast');
  await toast.getByRole('cell', { name: 'green' }).waitFor();
  expect(await toast.getByRole('listitem').allInnerTexts()).toEqual(['Fix rounding', 'Add tests']);
  await app.photograph('toast-reply');
});

test('a continuation names its source, an idle composer its agent, and a rewind what is yet to happen', async () => {
  const { world, app, card } = await appWithCard(desktop);
  execFileSync('git', ['init', '-q'], { cwd: world.project, env: world.env });
  await card.say('Add tax\nWRITE tax.js one', 'Round it\nWRITE tax.js two');
  await expect.poll(() => card.composer.getAttribute('placeholder')).toMatch(/^Message Pi/);
  await card.pick('Rewind message…');
  const dialog = card.page.getByRole('dialog');
  await dialog.getByText('Also restore files').click();
  await dialog.getByText('will be restored').waitFor();
  const next = await app.openCard((await app.call('continueInPickle', { id: card.id, brief: 'Go on' })).id);
  await next.sees('Continued from Pi: Add tax');
});

test('long names stay apart in the dock’s headings, and a card cuts a long folder at its start', async () => {
  const { world, app } = await appWithCard(desktop);
  const folders = ['backend-billing', 'backend-search', 'newsletters'].map((name) => {
    const folder = `${world.home}/clients/a-company-with-a-long-name/services/${name}`;
    mkdirSync(folder, { recursive: true });
    return folder;
  });
  const [{ id }] = await Promise.all(folders.map((cwd) => app.call('create', { cwd, text: 'Hello' })));
  await expect
    .poll(() => app.dock.locator('.group-heading').allInnerTexts())
    .toEqual(['billing', 'search', 'newsletters', 'shop']);

  await app.call('wait', { id });
  await app.call('open', { id });
  const page = await app.window('card', id);
  await page.locator('.cost').waitFor();
  await app.photograph('long-names');
  const isEndShown = await page.locator('.place [title$="billing"]').evaluate((place) => {
    const text = document.createRange();
    text.selectNodeContents(place);
    const [whole, shown] = [text.getBoundingClientRect(), place.getBoundingClientRect()];
    return whole.left < shown.left && whole.right <= shown.right + 1;
  });
  expect(isEndShown).toBe(true);
});
