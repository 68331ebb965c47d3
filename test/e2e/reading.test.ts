import { chmodSync, existsSync, readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { CLAUDE_ID, claudeLog, tool, writePi } from '../explore/fixtures.ts';
import { call, HOUR, prompt, reply, result, turn } from '../sessions/history.ts';
import { jsonl } from '../support/agent-home.ts';
import { type App, appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

const cardOf = async (app: App, session: string) =>
  app.openCard((await app.call('keepSession', { id: session })).id);

/** The count and the current match, if that is what the window shows at its place. */
const matchInView = (page: Page) =>
  page.evaluate(`(() => {
    const [range] = CSS.highlights.get('current-match') ?? [];
    const box = range?.getBoundingClientRect();
    const shown = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    return shown?.contains(range.endContainer) && document.querySelector('.match-count').innerText + ' ' + range;
  })()`);

test('a finished turn folds, and its answer is copied, opened as a report and leads to the editor', async () => {
  const { world, model, app, card } = await appWithCard(desktop);
  const { page } = card;
  const [editor, log] = [world.write('editor', '#!/bin/sh\necho "$@" > ~/opened\n'), `${world.home}/opened`];
  chmodSync(editor, 0o755);
  await app.call('updateSettings', { editor: `${editor} {file} {line}` });
  const opened = () => existsSync(log) && readFileSync(log, 'utf8').trim();
  world.write('shop/src/tax.js', 'export const tax = (cents) => Math.floor(cents * 0.19);\n');
  world.write('shop/test.sh', 'grep -q round src/tax.js || { echo "at src/tax.js:9:3"; exit 1; }');
  const answer = '## Rounding\n\nTax is **rounded** now, in `tax.js:1`. `Math.round` does it.';
  model.replies.set('Round the tax', answer);
  model.scripts.set('Round the tax', [
    'RUN sh test.sh',
    'EDIT src/tax.js floor round',
    'RUN sh test.sh',
    'HOLD',
  ]);

  await card.type('Round the tax');
  await card.sees('Rounding');
  await expect.poll(() => page.locator('.row[data-kind=action]').count()).toBe(3);
  await card.type('/clear');
  await card.sees('This Pickle is still running.');
  await card.composer.fill('');
  model.release();
  await expect.poll(() => page.getByRole('alert').count(), { timeout: 10_000 }).toBe(0);
  const steps = page.getByRole('button', { name: '3 steps · 1 file · tests pass' });
  await steps.waitFor();
  expect(await page.locator('.row[data-kind=action]').count()).toBe(0);
  await expect.poll(() => page.locator('.row time').count()).toBe(2);
  await page.getByText('Tax is').hover();
  await app.photograph('reading-folded');

  expect(await page.getByRole('link').allInnerTexts()).toEqual(['tax.js:1']);
  await page.getByRole('link').click();
  await expect.poll(opened).toBe(`${world.project}/src/tax.js 1`);
  await page.getByRole('button', { name: 'Copy message' }).last().click();
  await expect.poll(desktop.clipboard).toBe(answer);
  await steps.click();
  await page.getByRole('button', { name: 'sh test.sh failed' }).click();
  await page.getByRole('button', { name: /^edit src\/tax\.js/ }).click();
  await page.getByRole('link', { name: 'src/tax.js:9:3' }).click();
  await expect.poll(opened).toBe(`${world.project}/src/tax.js 9`);
  await expect.poll(() => page.locator('.diff-line mark').allInnerTexts()).toEqual(['floor', 'round']);
  expect(await accessibilityFaults(page)).toEqual([]);
  await app.photograph('reading-unfolded');

  await page.getByRole('button', { name: 'Open reply as a report' }).click();
  const report = await app.window('report');
  await report.getByRole('heading', { name: 'Rounding' }).waitFor();
  await report.getByRole('searchbox').fill('is rounded');
  await expect.poll(() => matchInView(report)).toBe('1 of 1 is rounded');
});

test('Find reaches rows that are not loaded, and a turn longer than a page is one line', async () => {
  const world = await createWorld();
  const jobs = Array.from({ length: 200 }, (_, at) => [
    call('bash', { command: `job ${at}` }),
    result(at === 3 ? `${'ok\n'.repeat(60)}a Quokka here\n${'ok\n'.repeat(60)}` : 'ok'),
  ]);
  const filler = Array.from({ length: 100 }, () => turn('More.')).flat();
  writePi(world, 'long', [
    ...turn('The first quokka'),
    ...filler,
    prompt('Run the jobs'),
    ...jobs.flat(),
    reply('No quokkas left.'),
  ]);
  const app = await launchApp(world, desktop);
  const { page, composer, sees } = await cardOf(app, 'long');
  await page.getByRole('button', { name: '200 steps' }).waitFor();
  await sees('Run the jobs');

  await composer.press('Control+f');
  await page.getByRole('searchbox').fill('quokka');
  await expect.poll(() => matchInView(page)).toBe('3 of 3 quokka');
  await page.keyboard.press('Enter');
  await expect.poll(() => matchInView(page)).toBe('2 of 3 Quokka');
  await app.photograph('reading-find');
  await page.keyboard.press('Enter');
  await expect.poll(() => matchInView(page)).toBe('1 of 3 quokka');
  await page.keyboard.press('Escape');
  await expect.poll(() => page.locator('.composer textarea:focus').count()).toBe(1);
  await sees('The first quokka');
});

test('a subagent shows under its call, and a patch names each of its files', async () => {
  const world = await createWorld();
  const says = (text: string): [string, unknown] => ['assistant', [{ type: 'text', text }]];
  const folder = `.claude/projects/-work-billing/${CLAUDE_ID}`;
  const delegated = [
    ...tool('Agent', { description: 'Survey the tax tables' }),
    ...tool('Bash', { command: 'ls' }),
  ];
  world.write(`${folder}.jsonl`, claudeLog([['user', 'Fix the totals'], ...delegated, says('Fixed.')]));
  const surveyed = [...tool('Grep', { pattern: 'rate' }), ...tool('Read', { file_path: 'tax.csv' })];
  world.write(
    `${folder}/subagents/agent-a1.jsonl`,
    claudeLog(
      [['user', 'Read every table'], ...surveyed, says('Zanzibar has no entry.')],
      { isSidechain: true, agentId: 'a1' },
      Date.now() - 3 * HOUR + 70_000,
    ),
  );
  world.write(`${folder}/subagents/agent-a1.meta.json`, '{"description": "Survey the tax tables"}');
  const patch =
    '*** Begin Patch\n*** Update File: src/cart.js\n-a\n+b\n*** Add File: coupon.js\n+c\n*** Delete File: old.js\n*** End Patch';
  const records = [
    { type: 'session_meta', payload: { id: 'patcher', cwd: '/work/shop' } },
    { type: 'event_msg', payload: { type: 'user_message', message: 'Add coupons' } },
    {
      type: 'response_item',
      payload: { type: 'custom_tool_call', call_id: 'p', name: 'apply_patch', input: patch },
    },
    { type: 'response_item', payload: { type: 'custom_tool_call_output', call_id: 'p', output: 'Success' } },
  ];
  world.write('.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-patcher.jsonl', jsonl(records));
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  await hub.getByRole('button', { name: 'Sessions', exact: true }).click();
  await hub.getByRole('option', { name: 'Add coupons' }).click();
  await hub.getByRole('tab', { name: 'Timeline' }).click();
  await hub.getByRole('button', { name: '3 files src/cart.js, coupon.js, old.js' }).click();
  await hub.getByRole('button', { name: '3 files: cart.js, coupon.js, old.js' }).waitFor();
  await expect
    .poll(() => hub.locator('.edited-file').allTextContents())
    .toEqual(['src/cart.js', 'coupon.jsnew file', 'old.jsdeleted']);
  await app.photograph('reading-patch');

  await hub.getByRole('option', { name: 'Fix the totals' }).click();
  await hub.getByRole('button', { name: '2 steps · 1 subagent' }).waitFor();
  const { page, sees } = await cardOf(app, CLAUDE_ID);
  await page.getByRole('button', { name: '2 steps · 1 subagent' }).click();
  await page
    .locator('.entry', { hasText: /^Agent/ })
    .getByRole('button', { name: 'Survey the tax tables 2 steps' })
    .click();
  await sees('Zanzibar has no entry.');
  await app.photograph('reading-subagent');
});

test('a secret answer is masked, and never becomes a draft', async () => {
  const { app, card } = await appWithCard(desktop, { agent: 'codex' });
  const { id } = await app.call('switchAgent', { id: card.id, agent: 'codex' });
  await app.call('setMode', { id, mode: 'plan' });
  const options = ['Skip', 'Later'].map((label) => ({ label, description: label }));
  const questions = [{ id: 'k', header: 'Key', question: 'Which key?', options, isSecret: true }];
  await card.type(`Deploy\nTOOL request_user_input ${JSON.stringify({ questions })}`);
  await card.page.locator('.question input[type=password]').fill('hunter2');
  await card.page.getByRole('button', { name: 'Stop' }).click();
  await card.page.locator('.question').waitFor({ state: 'detached' });
  expect([await card.composer.inputValue(), (await card.show()).draft]).toEqual(['', '']);
});

test('commands do their job, a stray one is held back, and ↑ recalls', async () => {
  const { world, model, app, card } = await appWithCard(desktop);
  const { page, composer } = card;
  const holds = (text: string) => expect.poll(() => composer.inputValue()).toBe(text);
  const sent = async (text: string) => {
    await expect.poll(() => model.prompts().at(-1)).toBe(text);
    await card.wait();
  };
  await card.type('/copy');
  await card.sees('There is no reply to copy.');
  await page.getByRole('option', { name: '/copy' }).waitFor();
  // The click would wait for ever if the suggestions covered the reason.
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await card.type('/tmp is full');
  await sent('/tmp is full');

  await card.type('/thinking high');
  await card.sees('Switched to high');
  await card.type('/model sma');
  await page.getByRole('button', { name: 'Model: Small' }).waitFor();
  await card.type('/model opus');
  await card.sees('is none of these');
  await holds('/model opus');
  await card.type('/model');
  await page.getByRole('menuitemradio', { name: 'Scripted' }).click();
  await page.getByRole('button', { name: 'Model: Scripted' }).waitFor();
  await card.type('/clear the cache');
  await card.sees('takes no words');
  await card.type('/api fails\non GET');
  await card.sees('Not sent: /api');
  await app.photograph('reading-stray');
  expect(model.requests).toHaveLength(1);
  await page.getByRole('button', { name: 'Send anyway' }).click();
  await sent('/api fails\non GET');

  for (const [key, text] of [
    ['ArrowUp', '/api fails\non GET'],
    ['ArrowUp', '/tmp is full'],
    ['ArrowDown', '/api fails\non GET'],
    ['ArrowDown', ''],
    ['ArrowUp', '/api fails\non GET'],
    ['!', '/api fails\non GET!'],
    ['ArrowUp', '/api fails\non GET!'],
  ]) {
    await composer.press(key);
    await holds(text);
  }
  expect(await composer.evaluate((field) => field.selectionStart)).toBeLessThan(11);

  await card.sees('Done: /api fails');
  await card.type('/copy');
  await expect.poll(desktop.clipboard).toMatch(/^Done: \/api fails/);
  await card.type('/clear');
  await card.sees('What should Pi do in shop?');
  await card.type('!seq 100; until [ -e go ]; do sleep 0.05; done; seq 200');
  const output = page.locator('.output').last();
  const belowView = async (last: string) =>
    (await output.innerText()).endsWith(last) &&
    output.evaluate((box) => box.scrollTop > 0 && box.scrollHeight - box.scrollTop - box.clientHeight < 2);
  await expect.poll(() => belowView('\n100')).toBe(true);
  world.write('shop/go', '');
  await expect.poll(() => belowView('\n200')).toBe(true);
  await card.wait();
  await card.say('!seq 50', '!seq 60');
  const fold = page.locator('.fold-line', { hasText: 'seq 60' });
  await fold.click();
  await expect.poll(() => fold.getAttribute('aria-expanded')).toBe('false');
  await page.getByRole('button', { name: 'Jump to the end' }).waitFor({ state: 'hidden' });
  await fold.click();
  const roomBelow = () =>
    fold.evaluate((line) => {
      const bottomOf = (element) => element.getBoundingClientRect().bottom;
      return bottomOf(line.closest('[role=log]')) - bottomOf(line);
    });
  await expect.poll(roomBelow, { timeout: 10_000 }).toBeGreaterThan(100);

  await card.type('/new');
  const pickles = async () =>
    (await app.call('snapshot', {})).pickles.filter(({ role, archived }) => role === 'pickle' && !archived);
  await expect.poll(pickles).toMatchObject([{ id: card.id }, { cwd: world.project }]);
  const fresh = await app.window('card', (await pickles())[1].id);
  await fresh.getByRole('textbox', { name: 'Message', exact: true }).waitFor();
  await card.type('/resume');
  await (await app.window('hub')).getByRole('searchbox').first().waitFor();
  await composer.fill('/quit');
  // The page may close before it has acknowledged the key.
  await composer.press('Enter').catch(() => undefined);
  await expect.poll(() => page.isClosed()).toBe(true);
  expect((await card.show()).draft).toBe('');
  expect(model.requests).toHaveLength(2);
});
