import { rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { writeHistory, writePi } from '../explore/fixtures.ts';
import { append, call, HOUR, prompt, reply, result, turn } from '../sessions/history.ts';
import { claudeFile, codexFile, type Spent } from '../sessions/usage-history.ts';
import { launchApp, useDesktop } from '../support/app.ts';
import { createWorld, type World } from '../support/world.ts';

const desktop = useDesktop();

async function openSessions(world: World) {
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  await hub.getByRole('button', { name: 'Sessions', exact: true }).click();
  return {
    app,
    hub,
    search: hub.getByRole('searchbox'),
    titles: () => hub.locator('.session-name').allInnerTexts(),
    focusedRow: () => hub.locator('.row[data-focused=true]').allInnerTexts(),
    tab: (name: string) => hub.getByRole('tab', { name }).click(),
  };
}

async function scrollUntil(hub: Page, list: string, pixels: number, text: string) {
  await hub.locator(list).hover();
  await expect
    .poll(
      async () => (
        await hub.mouse.wheel(0, pixels),
        hub.locator(list).getByText(text, { exact: true }).count()
      ),
    )
    .toBe(1);
}

test('lists, filters, summarises and follows every agent’s sessions', async () => {
  const world = await createWorld();
  const { cart } = writeHistory(world);
  world.write('.local/share/opencode/opencode.db', 'This is no database. '.repeat(50));
  const { app, hub, search, titles, tab, focusedRow } = await openSessions(world);
  const choose = (name: string, label: string) => hub.getByRole('combobox', { name }).selectOption({ label });

  await expect.poll(titles).toEqual(['Empty the cart', 'Write the post', 'Fix the invoice totals']);
  await choose('Status', 'At a limit');
  await expect.poll(titles).toEqual(['Write the post']);
  await choose('Agent', 'Claude Code');
  await hub.getByRole('button', { name: 'Show all sessions' }).click();
  await choose('Project', '/work/billing');
  await expect.poll(titles).toEqual(['Fix the invoice totals']);
  await choose('Project', 'All projects');

  await hub.getByText('Files that cannot be read: 1').click();
  expect(await hub.locator('.unreadable li').innerText()).toMatch(/opencode\.db\n.*not a database/);

  await hub.getByRole('option', { name: 'Fix the invoice totals' }).click();
  const summary = await hub.locator('.session-summary').innerText();
  for (const fact of ['src/total.ts', 'Add a test', 'claude-test', 'Damaged records passed over: 1'])
    expect(summary).toContain(fact);
  await hub.getByRole('img', { name: 'Context, up to 28k tokens' }).waitFor();
  expect(await accessibilityFaults(hub)).toEqual([]);
  await app.photograph('sessions-summary');

  await hub.getByRole('button', { name: 'Survey the tax tables' }).click();
  await hub.getByRole('button', { name: 'Parent session' }).click();
  await hub.getByRole('heading', { name: 'Fix the invoice totals' }).waitFor();
  await tab('Timeline');
  await hub.getByRole('button', { name: /^3 Failed npm test/ }).waitFor();
  expect(await accessibilityFaults(hub)).toEqual([]);
  await app.photograph('sessions-timeline');
  await hub.getByRole('button', { name: /^3 Failed npm test/ }).click();
  await expect.poll(focusedRow).toEqual([expect.stringMatching(/npm test.*1 failed/s)]);

  await search.pressSequentially('zanzi');
  await expect.poll(() => hub.locator('mark').allInnerTexts()).toEqual(['Zanzi']);
  await search.press('Enter');
  await expect.poll(focusedRow).toEqual(['Zanzibar has no entry.']);
  expect(await accessibilityFaults(hub)).toEqual([]);
  await app.photograph('sessions-search');

  await search.fill('');
  await expect.poll(titles).toHaveLength(3);
  await search.press('ArrowDown');
  await hub.keyboard.press('ArrowDown');
  await hub.getByRole('heading', { name: 'Write the post' }).waitFor();
  await hub.keyboard.press('Home');
  await hub.getByRole('log').getByText('Empty the cart').waitFor();
  append(cart, turn('<b>And the wish list</b>'));
  await hub.getByRole('log').getByText('<b>And the wish list</b>').waitFor();

  await hub.getByRole('button', { name: 'Show in dock' }).click();
  await app.window('card');
  const { id } = await world.json('show', 'cart');
  await app.call('configure', { id, title: 'Renamed' });
  await expect.poll(titles).toContain('Renamed');
  await search.fill('rename');
  await expect.poll(titles).toEqual(['Renamed']);
  expect(await world.json('search', 'rename')).toMatchObject([{ id, snippet: 'Renamed' }]);
  await search.fill('');
  await hub.getByRole('button', { name: 'Hand off…' }).click();
  await app.window('handoff', id);

  const fresh = writePi(world, 'fresh', turn('Just begun'), { at: Date.now() });
  await expect.poll(titles).toContain('Just begun');
  rmSync(fresh);
  await expect.poll(titles).not.toContain('Just begun');
});

test('pages through many sessions, and both ways from a hit in a long one', async () => {
  const world = await createWorld();
  for (let age = 1; age <= 230; age++)
    writePi(world, `old-${age}`, turn(`Errand ${age}`), { at: Date.now() - (age + 1) * HOUR });
  writePi(world, 'long', Array.from({ length: 300 }, (_, step) => turn(`Step ${step}.`)).flat());
  const { hub, search, titles, focusedRow } = await openSessions(world);

  await expect.poll(titles).toContain('Errand 1');
  await scrollUntil(hub, '.session-list', 6000, 'Errand 230');
  expect((await titles()).length).toBeLessThan(40);

  await search.fill('step 150.');
  await search.press('Enter');
  await expect.poll(focusedRow).toEqual(['Step 150.']);
  await scrollUntil(hub, '.conversation', -4000, 'Step 0.');
  await scrollUntil(hub, '.conversation', 8000, 'Step 299.');
});

test('a hit stays at its message when the end of the conversation is loaded too', async () => {
  const world = await createWorld();
  const filler = Array.from({ length: 30 }, () => turn('More.\n'.repeat(5))).flat();
  for (let age = 1; age <= 8; age++)
    writePi(world, `hay-${age}`, [...turn('Begin'), ...turn(`Needle ${age}`), ...filler], {
      at: Date.now() - age * HOUR,
    });
  const { hub, search, focusedRow } = await openSessions(world);
  await search.fill('needle');
  await expect.poll(() => hub.locator('mark').count()).toBe(8);
  for (let age = 1; age <= 8; age++) {
    await hub.getByRole('option', { name: `Needle ${age}` }).click();
    await expect.poll(focusedRow).toEqual([`Needle ${age}`]);
    // Offered only while the end is not being followed.
    await hub.getByRole('button', { name: 'Jump to the end' }).waitFor();
  }
});

test('a hit opens with its word in view, and next and previous lead through every match', async () => {
  const world = await createWorld();
  const paragraphs = 'One more paragraph about something else.\n\n'.repeat(60);
  const filler = (length: number) => Array.from({ length }, () => turn('More.')).flat();
  writePi(world, 'zoo', [
    prompt('Tell me about the zoo'),
    reply(`${paragraphs}And last, the **quokka**.`),
    prompt('Go on'),
    reply('Quokkas smile. A quokka is small.'),
    ...filler(20),
    call('bash', { command: 'make feeding-plan' }),
    { ...result(`${'ok\n'.repeat(80)}no food for quokkaKeeper`), isError: true },
    ...filler(120),
    prompt(`${paragraphs}Feed the QUOKKA`),
    ...filler(3),
  ]);
  const { app, hub, search } = await openSessions(world);
  // The current match, if it is what the window shows at its place.
  const seen = () =>
    hub.evaluate(`(() => {
      const [range] = CSS.highlights.get('current-match') ?? [];
      const box = range?.getBoundingClientRect();
      const shown = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
      return shown?.contains(range.startContainer) && document.querySelector('.match-bar').innerText.trim() + ' ' + range;
    })()`);

  await search.fill('quokka');
  await search.press('Enter');
  await expect.poll(seen).toBe('5 of 5 QUOKKA');
  for (const next of ['1 of 5 quokka', '2 of 5 Quokkas', '3 of 5 quokka']) {
    await hub.getByRole('button', { name: 'Next match' }).click();
    await expect.poll(seen).toBe(next);
  }
  expect(await hub.evaluate(`CSS.highlights.get('match').size`)).toBe(3);
  expect(await accessibilityFaults(hub)).toEqual([]);
  await app.photograph('sessions-matches');
  await hub.keyboard.press('F3');
  await expect.poll(seen).toBe('4 of 5 quokka');
  await app.photograph('sessions-matches-output');
  await hub.getByRole('button', { name: 'Previous match' }).click();
  await expect.poll(seen).toBe('3 of 5 quokka');
  await search.fill('');
  await expect.poll(() => hub.evaluate(`CSS.highlights.has('match')`)).toBe(false);
});

test('the Usage page sums a period by day, agent, project and model, and warns of a quota', async () => {
  const world = await createWorld();
  const spent = (days: number): Spent => [
    `m${days}`,
    new Date(Date.now() - days * 24 * HOUR).toISOString(),
    'claude-sonnet-4-5',
    100_000,
    days * 1000,
  ];
  const files = {
    ...claudeFile('one', '/work/billing', [40, 20, 12, 11, 3, 1].map(spent)),
    ...codexFile('two', Date.now(), [300, 92, Date.now() + HOUR], [10_080, 35, Date.now() + 70 * HOUR]),
  };
  for (const [file, text] of Object.entries(files)) world.write(file, text);
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  await hub.getByRole('button', { name: 'Usage' }).click();
  await hub.getByText('Codex’s 5-hour limit is near').waitFor();
  await expect.poll(() => hub.locator('tbody tr').count()).toBe(6);
  expect(await accessibilityFaults(hub)).toEqual([]);
  await app.photograph('usage');

  await hub.getByRole('combobox', { name: 'Period' }).selectOption({ label: 'Last 7 days' });
  await hub.getByRole('tab', { name: 'Agent' }).click();
  await expect
    .poll(() => hub.locator('tbody tr, tfoot tr').allInnerTexts())
    .toEqual([
      'Claude Code\t200k\t4k\t0\t0\t$0.66',
      'Codex\t1k\t500\t8k\t0\t–',
      'Total\t201k\t4.5k\t8k\t0\t≥ $0.66',
    ]);
  await hub.getByRole('tab', { name: 'Project' }).click();
  await app.photograph('usage-projects');

  // Claude Code records no cost.
  await hub.getByRole('button', { name: 'Sessions', exact: true }).click();
  await hub.getByRole('combobox', { name: 'Agent' }).selectOption({ label: 'Claude Code' });
  await expect.poll(() => hub.locator('.session-name').count()).toBe(1);
  await hub.locator('.session-name').click();
  await expect.poll(() => hub.locator('.figures').innerText()).toMatch(/Estimated cost\s+\$3\.1[01]/);
  await hub.getByRole('button', { name: 'Show in dock' }).click();
  const cost = () => app.pagesNamed('card')[0]?.locator('.cost').allInnerTexts();
  await expect.poll(cost).toEqual([expect.stringMatching(/^≈ \$3\.1[01]$/)]);
  const grown = claudeFile('one', '/work/billing', [40, 20, 12, 11, 3, 1, 0].map(spent));
  for (const [file, text] of Object.entries(grown)) world.write(file, text);
  await expect.poll(cost).toEqual([expect.stringMatching(/^≈ \$3\.4[01]$/)]);
  await app.photograph('estimated-cost');
});
