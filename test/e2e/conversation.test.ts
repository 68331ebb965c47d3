import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { PICKLE_VARIABLE } from '../../electron/agents/runner.ts';
import { findMarked, killIfAlive } from '../../native/os/processes.ts';
import { appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { PNG } from '../support/world.ts';

const desktop = useDesktop();

const RICH_REPLY = `Tax is now rounded **half up** to whole cents.
Compare HEAD~1 with HEAD~2, ~~not~~ 3~5개 or 10~20분.

\`\`\`js
export const tax = (cents) => Math.round(cents * 0.19); // VAT
\`\`\`

9. Round each line
10. **합계(필수)**를 \`src/**\`에

| Net | Tax | Gross |
| --- | --- | --- |
| 10.00 | 1.90 | 11.90 |
| 4.99 | 0.95 | 5.94 |`;

test('a turn shows streamed Markdown, folded thinking, tool lines, images and its cost', async () => {
  const { world, model, app, card } = await appWithCard(desktop);
  const { page } = card;
  execFileSync('git', ['init', '-q', '-b', 'tax-rounding'], { cwd: world.project, env: world.env });
  world.write('shop/tax.js', 'export const tax = (cents) => Math.floor(cents * 0.19);\n');
  world.write('shop/dot.png', Buffer.from(PNG, 'base64'));
  model.replies.set('Round the tax', RICH_REPLY);
  await card.sees('What should Pi do in shop?');
  await app.photograph('card-empty');

  await card.type(
    'Round the tax\nTHINK\nEDIT tax.js floor round\nRUN grep -c floor tax.js\nREAD dot.png\nHOLD',
  );
  await card.sees('half up');
  expect(await card.shownStatus()).toBe('Running');
  expect(await page.locator('table').count()).toBe(0);
  model.release();
  await expect.poll(card.shownStatus).toBe('Completed');
  expect(await page.locator('th').allInnerTexts()).toEqual(['Net', 'Tax', 'Gross']);
  expect(await page.locator('.markdown p', { hasText: 'half up' }).last().innerText()).toBe(
    'Tax is now rounded half up to whole cents.\nCompare HEAD~1 with HEAD~2, not 3~5개 or 10~20분.',
  );
  const roomBesideNumber = await page.locator('.markdown ol').evaluate((list) => {
    const { font, paddingLeft } = getComputedStyle(list);
    const pen = Object.assign(document.createElement('canvas').getContext('2d')!, { font });
    return parseFloat(paddingLeft) - pen.measureText('10. ').width;
  });
  expect(roomBesideNumber).toBeGreaterThanOrEqual(0);
  expect(await page.locator('.markdown li strong').allInnerTexts()).toEqual(['합계(필수)']);
  expect(await page.locator('.hljs-keyword').allInnerTexts()).toEqual(['export', 'const']);
  await page.getByRole('button', { name: '3 steps' }).click();
  await expect.poll(() => page.locator('.picture img').evaluate((image) => image.naturalWidth)).toBe(1);
  await card.sees('tax-rounding');
  expect(await page.locator('.place').innerText()).toContain('~/shop');
  expect(await page.locator('.cost').innerText()).toMatch(/\$0\.0\d/);
  expect(await page.getByRole('meter').getAttribute('aria-valuetext')).toMatch(/of 200k tokens/);

  expect(await page.locator('.fold-body').count()).toBe(0);
  await page.getByRole('button', { name: /^Thinking Let me/ }).click();
  expect(await page.locator('.fold-body').innerText()).toBe('Let me weigh the options first.');
  await page.getByRole('button', { name: /^edit tax\.js/ }).click();
  expect(await page.locator('.diff-view [data-mark="+"]').innerText()).toContain('Math.round');
  await page.getByRole('button', { name: /grep -c floor tax\.js failed/ }).click();
  expect(await page.locator('.output').innerText()).toContain('exited with code 1');
  await app.photograph('card-conversation');

  await page.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(desktop.clipboard).toContain('Math.round(cents * 0.19); // VAT');
});

test('the header renames, and changes the model and the thinking level', async () => {
  const { model, app, card } = await appWithCard(desktop);
  const { page } = card;
  await page.getByRole('button', { name: 'shop', exact: true }).click();
  await page.getByRole('textbox', { name: 'Title' }).fill('<b>Tax</b> & more');
  await page.keyboard.press('Enter');
  await app.tile('<b>Tax</b> & more').waitFor();

  await page.getByRole('button', { name: /^Thinking level/ }).click();
  await page.getByRole('menuitemradio', { name: 'high' }).click();
  await page.getByRole('button', { name: 'Thinking level: high' }).waitFor();
  await card.say('one');
  await page.getByRole('button', { name: 'Model: Scripted' }).click();
  await page.getByRole('menuitemradio', { name: 'Small' }).waitFor();
  await app.photograph('card-models');
  await page.getByRole('menuitemradio', { name: 'Small' }).click();
  await page.getByRole('button', { name: 'Model: Small' }).waitFor();
  await card.say('two');
  expect(model.requests).toMatchObject([{ model: 'scripted', reasoning_effort: 'high' }, { model: 'small' }]);
});

test('HTML, script links, remote images and terminal escapes stay inert', async () => {
  const { model, app, card } = await appWithCard(desktop);
  const { page } = card;
  const requests: string[] = [];
  page.on('request', (request) => request.url().includes('/dist/renderer/') || requests.push(request.url()));
  const hostile = `<img src=x onerror="document.title='owned'"> <script>document.title='owned'</script> [click](javascript:alert(1)) [file](file:///etc/passwd) ![pixel](${model.url}/pixel.png) [fine](https://example.com/)`;
  model.replies.set('<b>bold?</b>', hostile);
  await app.whileAway(async () => {
    await card.type(`<b>bold?</b>\nRUN printf '\\033[31mred\\033[0m'`);
    await expect
      .poll(desktop.banners)
      .toContainEqual(expect.objectContaining({ summary: 'Completed: <b>bold?</b>' }));
  });
  await card.sees('<script>');
  expect(await page.locator('.conversation :is(img, script, b)').count()).toBe(0);
  expect(
    await page.locator('.conversation a').evaluateAll((links) => links.map((link) => link.href)),
  ).toEqual([`${model.url}/pixel.png`, 'https://example.com/']);
  await page.getByRole('button', { name: /printf/ }).click();
  expect(await page.locator('.output').innerText()).toBe('red');
  expect(requests).toEqual([]);
  expect(await page.title()).toBe('<b>bold?</b>');
  expect(await page.evaluate(() => [typeof globalThis.require, typeof globalThis.process])).toEqual([
    'undefined',
    'undefined',
  ]);
  expect(
    await page.evaluate(() => window.pickle.call('desk', 'openLink', { url: 'file:///etc/passwd' })),
  ).toHaveProperty('refused');
  await expect
    .poll(async () => (await desktop.banners()).at(-1))
    .toMatchObject({ summary: 'Completed: <b>bold?</b>', body: expect.stringMatching(/^&lt;img src=x/) });
  expect(app.pagesNamed('card')).toHaveLength(1);
});

test('a long conversation is virtualised and paged, and follows the end unless scrolled up', async () => {
  const { world, model, app } = await appWithCard(desktop);
  const timestamp = '2026-01-01T00:00:00.000Z';
  const usage = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2, cost: { total: 0 } };
  const entries = Array.from({ length: 2000 }, (_, index) => ({
    type: 'message',
    id: `e${index}`,
    parentId: index ? `e${index - 1}` : null,
    timestamp,
    message: {
      role: index % 2 ? 'assistant' : 'user',
      content: [{ type: 'text', text: `line ${index}.` }],
      stopReason: 'stop',
      usage,
      timestamp: index,
    },
  }));
  const lines = [{ type: 'session', version: 3, id: 'long', timestamp, cwd: world.project }, ...entries];
  const file = world.write('long.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const card = await app.openCard((await app.call('openSessionFile', { file })).id);
  const scroller = card.page.locator('.conversation');
  const fromEnd = () =>
    scroller.evaluate((list) => Math.round(list.scrollHeight - list.scrollTop - list.clientHeight));
  await card.sees('line 1999.');
  expect(await card.page.locator('.row').count()).toBeLessThan(60);

  model.replies.set('More', Array.from({ length: 80 }, (_, index) => `paragraph ${index}.`).join('\n\n'));
  await card.type('More\nHOLD');
  await card.sees('paragraph 30.');
  await expect.poll(fromEnd).toBeLessThan(2);

  await scroller.hover();
  await card.page.mouse.wheel(0, -300);
  await expect.poll(fromEnd).toBeGreaterThan(290);
  model.release();
  await expect.poll(card.shownStatus).toBe('Completed');
  await expect.poll(fromEnd).toBeGreaterThan(1000);

  const firstShown = async () => Number(/line (\d+)/.exec(await scroller.innerText())?.[1] ?? Infinity);
  await expect.poll(async () => (await card.page.mouse.wheel(0, -2000), firstShown())).toBeLessThan(1800);
  await card.page.getByRole('button', { name: 'Jump to the end' }).click();
  await card.sees('paragraph 79.');
  await expect.poll(fromEnd).toBeLessThan(2);
});

test("an extension's questions are inline forms, and an error offers Retry", async () => {
  const { world, app } = await appWithCard(desktop);
  world.installExtension();
  const card = await app.newCard();
  const { page } = card;
  await app.whileAway(async () => {
    await card.type('/survey ');
    await page.getByRole('button', { name: 'Postgres' }).waitFor();
  });
  expect(await card.shownStatus()).toBe('Needs an answer');
  await expect
    .poll(desktop.banners)
    .toContainEqual({ summary: expect.stringContaining('Needs an answer'), body: 'Which database?' });
  await app.photograph('card-question');
  await page.getByRole('button', { name: 'Postgres' }).click();
  await page.getByRole('button', { name: 'No', exact: true }).click();
  await page.getByRole('textbox', { name: 'Name the branch' }).fill('tax');
  await page.keyboard.press('Enter');
  await expect
    .poll(() => page.getByRole('textbox', { name: 'Edit the commit message' }).inputValue())
    .toBe('Add tax');
  await page.getByRole('button', { name: 'Answer' }).click();
  await card.sees('Answers: ["Postgres",false,"tax","Add tax"]');

  await app.whileAway(async () => {
    await card.type('Try it\nFAIL-ONCE');
    await card.sees('The model choked');
    await expect
      .poll(desktop.banners)
      .toContainEqual({ summary: 'Failed: Try it', body: expect.stringContaining('The model choked') });
  });
  await app.photograph('card-error');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect.poll(card.shownStatus).toBe('Completed');
  expect(await card.shownPrompts()).toEqual(['Try it\nFAIL-ONCE']);

  // A problem stays on the card while it is busy with something else.
  await card.type('Long job\nHOLD');
  await expect.poll(world.model.held).toBe(1);
  for (const { pid } of await findMarked(`${PICKLE_VARIABLE}=${card.id}`)) killIfAlive(pid, 'SIGKILL');
  const retry = page.locator('.notice').getByRole('button', { name: 'Retry' });
  await expect.poll(() => retry.isEnabled()).toBe(true);
  await expect.poll(world.model.held).toBe(0);
  world.model.compaction = 'hold';
  await card.pick('Compact');
  await expect.poll(world.model.held).toBeGreaterThan(0);
  await expect.poll(() => retry.isEnabled()).toBe(false);
  world.model.compaction = 'answer';
  world.model.release();
  await expect.poll(() => retry.isEnabled()).toBe(true);
});

test('cards resize and move with the mouse, several stay open, and they come back after a restart', async () => {
  const { world, app, card } = await appWithCard(desktop);
  const second = await app.newCard();
  const bounds = async () => (await app.nativeState(second.page))!;
  const { openCards } = (await app.call('snapshot', {})).shared.settings;
  const [first, start] = [openCards[card.id], openCards[second.id]];
  // While the window manager takes a new window over, it reads as at 0,0 and not on top.
  await expect.poll(() => app.nativeState(card.page)).toMatchObject(first);
  await expect.poll(bounds).toMatchObject({ ...start, width: 446, onTop: true });
  expect(start.x + start.width).toBeLessThan(first.x);

  await app.drag(
    second.page.locator('[data-handle="sw"]'),
    ({ x, y }) => ({ x: x - 100, y: y - 400 }),
    async () => (await bounds()).width > 500,
  );
  await expect.poll(bounds).toMatchObject({ width: 546, height: 320 });
  await app.drag(
    second.page.locator('.place'),
    ({ x, y }) => ({ x: x - 200, y: y + 100 }),
    async () => (await bounds()).y > start.y,
  );
  const moved = { x: start.x - 300, y: start.y + 100, width: 546, height: 320 };
  await expect
    .poll(async () => (await app.call('snapshot', {})).shared.settings.openCards[second.id])
    .toEqual(moved);

  await app.quit();
  const again = await launchApp(world, desktop);
  const reopened = await again.window('card', second.id);
  await expect.poll(() => again.nativeState(reopened)).toMatchObject(moved);
});
