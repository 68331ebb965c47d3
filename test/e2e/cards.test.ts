import { expect, test } from 'vitest';
import { type App, appWithCard, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

/** Each one's draft, or else its words. Through the main process, because Playwright loses a page that has crashed. */
function windowsOf(app: App) {
  return app.electron.evaluate(({ webContents }) =>
    Promise.all(
      webContents.getAllWebContents().map(async (contents) => {
        const isLive = !contents.isCrashed() && !contents.isLoading();
        const { searchParams } = new URL(contents.getURL() || 'about:blank');
        // A page that goes away never answers.
        const text = () =>
          Promise.race([
            contents.executeJavaScript(
              'document.querySelector("textarea")?.value ?? document.body.innerText',
            ),
            new Promise((resolve) => setTimeout(resolve, 500)),
          ]);
        return {
          name: searchParams.get('id') ?? searchParams.get('page'),
          pid: contents.getOSProcessId(),
          text: isLive && (await text()),
        };
      }),
    ),
  );
}

const pidsOfPages = ({ webContents }) => webContents.getAllWebContents().map((each) => each.getOSProcessId());

const emit = (app: App, id: string, event: unknown) =>
  app.electron.evaluate(
    ({ webContents }, given) =>
      webContents
        .getAllWebContents()
        .find((contents) => contents.getURL().includes(given.id))!
        .send('event', given.event),
    { id, event },
  );

test('cards share a confined process, and neither an error nor a crash in it costs a draft', async () => {
  const { app, card } = await appWithCard(desktop);
  const spare = () => app.electron.windows().find((page) => page.url().endsWith('page=card'));
  await expect.poll(spare).toBeDefined();
  const wasSpare = spare();
  const other = await app.newCard();
  expect(other.page).toBe(wasSpare);
  await card.composer.fill('first draft');
  await other.composer.fill('second draft');

  await app.call('open', {});
  const hub = await app.window('hub');
  const windowNamed = async (name: string) => (await windowsOf(app)).find((each) => each.name === name)!;
  const pidOf = async (name: string) => (await windowNamed(name)).pid;
  const shared = await pidOf('dock');
  expect([await pidOf(card.id), await pidOf(other.id)]).toEqual([shared, shared]);
  expect(await pidOf('hub')).not.toBe(shared);
  for (const page of [other.page, hub]) {
    const powers = await page.evaluate(async () => ({
      node: typeof require,
      opened: window.open('about:blank'),
      notifications: await Notification.requestPermission(),
    }));
    expect(powers).toEqual({ node: 'undefined', opened: null, notifications: 'denied' });
  }

  const rows = [
    { id: 'bad', kind: 'user', at: null, text: 'A broken row', images: {} },
    { id: 'good', kind: 'user', at: null, text: 'A sound row' },
  ];
  await emit(app, card.id, { type: 'rows', reset: true, from: 0, rows });
  await card.sees('This could not be shown');
  await card.sees('A sound row');
  await emit(app, card.id, { type: 'card', card: { draft: { inserts: [] } } });
  await expect.poll(() => card.composer.count()).toBe(0);
  await card.sees('This could not be shown');
  await other.composer.fill('second draft, longer');
  await expect.poll(async () => (await other.show()).draft).toBe('second draft, longer');
  expect(app.pageErrors.splice(0).join()).toContain('TypeError');

  const cardsAfterCrashOf = async (pid: number) => {
    const cards = async () => {
      const windows = await windowsOf(app);
      return [card.id, other.id].map((id) => windows.find((each) => each.name === id && each.pid !== pid));
    };
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => app.electron.evaluate(pidsOfPages)).not.toContain(pid);
    await expect
      .poll(async () => (await cards()).map((each) => each?.text))
      .toEqual(['first draft', 'second draft, longer']);
    return (await cards()).map((each) => each!.pid);
  };
  const [again, same] = await cardsAfterCrashOf(shared);
  expect(same).toBe(again);
  const third = await cardsAfterCrashOf(again);
  await expect.poll(async () => (await windowNamed('dock')).text).toContain('Picky');
  expect(new Set([...third, await pidOf('dock')]).size).toBe(1);
  const openCards = async () => Object.keys((await app.call('snapshot', {})).shared.settings.openCards);
  expect(await openCards()).toHaveLength(2);

  // From now on one card's content crashes the process each time that it loads.
  await app.electron.evaluate(({ webContents }, id) => {
    const contents = webContents.getAllWebContents().find((each) => each.getURL().includes(id))!;
    const crash = () => contents.getURL().includes(id) && process.kill(contents.getOSProcessId(), 'SIGKILL');
    contents.on('did-finish-load', crash);
    crash();
  }, card.id);
  await expect.poll(openCards).toEqual([]);
  await expect.poll(async () => (await windowNamed('toast'))?.text).toContain('kept crashing');
  await expect.poll(async () => (await windowNamed('dock')).text).toContain('Picky');
  await app.call('open', { id: other.id });
  await expect.poll(async () => (await windowNamed(other.id))?.text).toBe('second draft, longer');
});

test('cards line up, a covered one is raised with the keys, and only a focused one is read', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await app.call('configure', { id: card.id, title: 'First' });
  const isFocused = async ({ page }) => (await app.nativeState(page))!.focused;
  const cards = [card];
  for (const title of ['Second', 'Third', 'Fourth']) {
    const { id } = await app.call('create', { cwd: world.project, title });
    await app.click(app.tile(title));
    await app.window('card', id);
    cards.push(await app.openCard(id));
  }
  const { openCards } = (await app.call('snapshot', {})).shared.settings;
  const [first, second, third, fourth] = cards.map(({ id }) => openCards[id]);
  expect([second.y, third.y]).toEqual([first.y, first.y]);
  expect(fourth.x).toBe(first.x);

  await expect.poll(() => isFocused(cards[3])).toBe(true);
  await app.call('send', { id: card.id, text: 'Hello' });
  await card.sees('Done: Hello');
  await expect.poll(async () => (await card.show()).unread).toBe(true);
  await app.photograph('cards-in-a-row');

  await app.click(app.tile('First'));
  await expect.poll(() => isFocused(card)).toBe(true);
  await expect.poll(async () => (await card.show()).unread).toBe(false);

  await desktop.xdotool('key', '--delay', 0, 'ctrl+2', ...'quickly');
  await expect.poll(() => cards[1].composer.inputValue()).toBe('quickly');
  expect(await card.composer.inputValue()).toBe('');

  await app.click(app.tile('First'));
  await expect.poll(() => app.pagesNamed('card', card.id)).toEqual([]);
});
