import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { openBrowser } from '../explore/browser.ts';
import { startExplore, writeHistory, writePi } from '../explore/fixtures.ts';
import { call, HOUR, prompt, reply, result, turn } from '../sessions/history.ts';
import { useDesktop } from '../support/app.ts';
import { createWorld, type World } from '../support/world.ts';

const desktop = useDesktop();

async function explore(more?: (world: World) => unknown) {
  const world = await createWorld();
  writeHistory(world);
  more?.(world);
  const { url } = await startExplore(world);
  const page = await (await openBrowser(world, desktop)).firstWindow();
  await page.goto(url);
  const address = () => Object.fromEntries(new URL(page.url()).searchParams);
  /** The row that the address names, if it is within a line of the list's top. */
  const lineAtTop = (list: string) =>
    page.locator(list).evaluate((element, at) => {
      const row = [...element.querySelectorAll('[data-row]')].findLast(({ dataset }) => dataset.row === at);
      const below = row?.getBoundingClientRect().top - element.getBoundingClientRect().top;
      return Math.abs(below) < 34 ? row.textContent : '';
    }, address().at);
  return {
    world,
    url,
    page,
    address,
    titles: () => page.locator('.session-name').allInnerTexts(),
    focused: (selector: string) => expect.poll(() => page.locator(`${selector}:focus`).count()).toBe(1),
    /** Scrolls a list, and gives the line at its top once the address names that. */
    async scroll(list: string, pixels: number) {
      await page.locator(list).evaluate((element, top) => element.scrollTo(0, top), pixels);
      await expect.poll(() => lineAtTop(list)).toMatch(/job [1-9]\d/);
      return lineAtTop(list);
    },
    lineAtTop,
  };
}

test('reload, Back and a link lead to the same page, search, session and place', async () => {
  const steps = Array.from({ length: 90 }, (_, step) => [
    call('bash', { command: `job ${step}` }),
    result(''),
  ]);
  const { page, url, address, titles, scroll, lineAtTop } = await explore((world) =>
    writePi(world, 'jobs', [prompt('Run the 잡 & more'), ...steps.flat(), reply('Done.')]),
  );
  await page.getByRole('combobox', { name: 'Agent' }).selectOption({ label: 'Pi' });
  await page.getByRole('searchbox').pressSequentially('잡 &');
  await expect.poll(titles).toEqual(['Run the 잡 & more']);
  await page.getByRole('option', { name: 'Run the' }).click();
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page.getByText('job 0').hover();
  const place = await scroll('.timeline', 1320);

  await page.reload();
  await expect.poll(() => lineAtTop('.timeline')).toBe(place);
  expect(await page.getByRole('searchbox').inputValue()).toBe('잡 &');
  await expect.poll(titles).toEqual(['Run the 잡 & more']);
  expect(await page.title()).toBe('Run the 잡 & more — Pickle HUD');

  await page.getByRole('button', { name: 'Usage' }).click();
  await page.getByRole('combobox', { name: 'Period' }).selectOption({ label: 'All time' });
  await page.reload();
  expect(await page.getByRole('combobox', { name: 'Period' }).inputValue()).toBe('0');
  await page.evaluate('history.go(-2)');
  await expect.poll(() => lineAtTop('.timeline')).toBe(place);
  // The tab, the session and the whole query are a step each.
  await page.evaluate('history.go(-3)');
  await expect.poll(address).toEqual({ agent: 'pi' });
  await expect.poll(titles).toHaveLength(3);

  await page.goto(`${url}?session=jobs&tab=conversation`);
  await page.getByRole('button', { name: '90 steps' }).click();
  await page.getByText('job 0').waitFor();
  const step = await scroll('.conversation', 2000);
  await page.reload();
  await expect.poll(() => lineAtTop('.conversation')).toBe(step);

  await page.goto(`${url}?page=settings&agent=nobody&status=&tab=x&listed=-1&session=gone`);
  await expect.poll(titles).toHaveLength(4);
  await page.getByRole('alert').getByText('gone').waitFor();
});

test('at phone width one pane shows at a time, and the keyboard alone gets everywhere', async () => {
  const { page, url, world, focused, titles } = await explore();
  const fits = async (name: string) => {
    const tooWide = await page.evaluate(`[...document.querySelectorAll('nav, main, .session-panel')]
      .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.tagName)`);
    expect([name, tooWide, await accessibilityFaults(page)]).toEqual([name, [], []]);
    if (process.env.PICKLE_PICTURES)
      await page.screenshot({ path: appFile('test-results', `phone-${name}.png`) });
  };
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.setViewportSize({ width: 375, height: 700 });
  await expect.poll(titles).toHaveLength(3);

  await press('/');
  await page.keyboard.type('zzzz');
  await page.getByRole('button', { name: 'Show all sessions' }).press('Enter');
  await focused('[type=search]');
  await press('ArrowDown');
  await focused('[role=listbox]');
  await press('End');
  expect(await page.getByRole('tablist').count()).toBe(0);
  await fits('list');
  await press('Enter');
  await page.getByRole('heading', { name: 'Fix the invoice totals' }).waitFor();
  await focused('section');
  expect(await page.getByRole('listbox').count()).toBe(0);
  await fits('summary');

  await press('Tab', 'Tab', 'Tab', 'End');
  const picker = page.getByRole('combobox', { name: 'Mark for handoffs' }).last();
  await picker.focus();
  // Faster than the server can answer.
  await page.route('**/call', async (route) => void setTimeout(() => route.continue().catch(() => {}), 100));
  await press(...Array(5).fill('ArrowDown'));
  await expect
    .poll(async () => (await world.json('actions', '5b1c0de0')).at(-1).curation, { interval: 400 })
    .toBe('dead_end');
  expect(await picker.inputValue()).toBe('dead_end');
  await page.unrouteAll();
  await fits('timeline');

  await press('Shift+Tab', 'Enter');
  await page.getByRole('log').getByText('1 failed').waitFor();
  await focused('.row[data-focused=true]');
  await fits('conversation');
  await press('Escape');
  await focused('[role=listbox]');
  await page.goBack();
  await focused('section');

  for (const name of ['Usage', 'Checkpoints']) {
    await page.getByRole('button', { name }).press('Enter');
    await page
      .getByText(name === 'Usage' ? 'Estimated cost' : 'No checkpoints yet')
      .first()
      .waitFor();
    await fits(name);
  }
  await page.goto(`${url}?page=handoff&id=cart`);
  await page.getByText('rm cart.json').first().waitFor();
  await fits('handoff');
});

test('leaving a page ends its wait for news, and a limit says when it resets', async () => {
  const limited = (wait: string) => ({
    role: 'assistant',
    content: [],
    stopReason: 'error',
    errorMessage: `429 rate limit. Try again in ${wait}`,
  });
  const { page } = await explore((world) => {
    writePi(world, 'past', [...turn('Earlier'), limited('1 hour')], { at: Date.now() - 30 * HOUR });
    writePi(world, 'ahead', [...turn('Later'), limited('210 minutes')]);
  });
  await page.getByRole('option', { name: /Earlier Limit reset yesterday/ }).waitFor();
  await page.getByRole('option', { name: /Later Limit resets in 2 hr/ }).waitFor();

  const waiting = new Set();
  page.on('request', (request) => request.postData()?.includes('sessionNews') && waiting.add(request));
  page.on('requestfinished', (request) => waiting.delete(request));
  page.on('requestfailed', (request) => waiting.delete(request));
  await page.getByRole('button', { name: 'Checkpoints' }).click();
  await page.getByRole('button', { name: 'Sessions', exact: true }).click();
  await expect.poll(() => waiting.size).toBe(1);
  await page.getByRole('button', { name: 'Checkpoints' }).click();
  await expect.poll(() => waiting.size, { timeout: 10_000 }).toBe(0);
});
