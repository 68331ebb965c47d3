// Twenty Pickles of three real agents in two repositories. It is slow, so it runs only with PICKLE_PICTURES=1,
// and leaves pictures of each screen in both themes and languages. The README's is day-en-dark.png.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import type { AgentId } from '../../electron/api/model/agents.ts';
import { addAgent } from '../support/agents/real-agent.ts';
import { launchApp, useDesktop } from '../support/app.ts';
import { showBackdrop } from '../support/backdrop.ts';
import { pickleOn } from '../support/host.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

const ROUNDING = [
  'Each line rounded its tax **down**, so an invoice could lose a cent for every line. It now rounds half up:',
  '```js\nMath.round(cents * VAT)\n```',
  '| Net | Before | Now |\n| - | - | - |\n| 4.99 | 5.93 | 5.94 |\n| 10.00 | 11.90 | 11.90 |',
  'All 41 tests pass.',
].join('\n\n');

type Work = [AgentId, repository: string, request: string, script: string[], reply: string, status: string];
const [LOOK, TEST] = ['RUN git status --short', 'RUN ./test'];
const DAY: Work[] = [
  [
    'pi',
    'shop',
    'Update the changelog',
    ['WRITE CHANGELOG.md 2.4'],
    'Added eleven entries for 2.4.',
    'completed',
  ],
  ['codex', 'shop', 'Bump Vite', [TEST], 'Vite is current, and the build passes.', 'completed'],
  ['claude-code', 'shop', 'Review PR 412', [LOOK], 'No blockers. Two names could be clearer.', 'completed'],
  ['pi', 'billing', 'Explain the refund flow', [], 'A refund is a credit note with a payout.', 'completed'],
  [
    'codex',
    'billing',
    'Remove the unused flags',
    [LOOK],
    'Removed four flags that nothing reads.',
    'completed',
  ],
  ['pi', 'shop', 'Add alt text to the gallery', [], 'Every image now has a description.', 'completed'],
  ['claude-code', 'billing', 'Document the webhooks', [], 'Each event now has an example.', 'completed'],
  ['pi', 'shop', 'Shrink the bundle', [TEST], 'The main chunk is a third smaller.', 'completed'],
  ['codex', 'shop', 'Sort orders by date', [], 'Orders are newest first.', 'completed'],
  ['pi', 'billing', 'Check the VAT rates', [], 'All rates match the tax tables.', 'completed'],
  [
    'pi',
    'billing',
    'Fix invoice totals',
    ['RUN grep -rn Math src', 'EDIT src/tax.js floor round', TEST],
    ROUNDING,
    'completed',
  ],
  [
    'claude-code',
    'shop',
    'Could you please review PR 418',
    [LOOK],
    'One blocker: a coupon can be used twice.',
    'completed',
  ],
  ['pi', 'billing', 'Export the ledger as CSV', ['FAIL'], '', 'failed'],
  ['pi', 'shop', 'Speed up search', ['LIMIT'], '', 'limited'],
  [
    'claude-code',
    'billing',
    'Migrate the payments table',
    ['RUN ./migrate --env staging'],
    'The table is migrated.',
    'waiting',
  ],
  ['pi', 'shop', 'Deploy the preview', ['RUN ./deploy --guarded preview'], 'The preview is up.', 'waiting'],
  ['claude-code', 'shop', 'Find the flaky cart test', ['RUN ./soak cart --repeat 200'], '', 'running'],
  ['pi', 'billing', 'Fix invoice emails', ['RUN ./soak emails'], '', 'running'],
  [
    'codex',
    'shop',
    'Add a dark theme',
    [LOOK, 'HOLD'],
    'Moving the colours into tokens. '.repeat(2),
    'running',
  ],
  [
    'codex',
    'billing',
    'Retry failed payouts',
    [LOOK, 'HOLD'],
    'Adding a back-off to the worker. '.repeat(2),
    'running',
  ],
];
const IN_WORKTREES = ['Shrink the bundle', 'Fix invoice emails'];
/** The first of the day's results have been read. */
const READ = 10;

test.runIf(process.env.PICKLE_PICTURES)(
  'a working day with twenty Pickles',
  { timeout: 600_000 },
  async () => {
    const world = await createWorld();
    await addAgent(world, 'claude-code');
    await addAgent(world, 'codex');
    world.write(
      '.claude/settings.json',
      JSON.stringify({ permissions: { allow: ['Bash'], ask: ['Bash(./migrate:*)'] } }),
    );
    world.installExtension();
    for (const [repository, branch] of [
      ['shop', 'main'],
      ['billing', 'fix/rounding'],
    ]) {
      world.write(
        `${repository}/src/tax.js`,
        'const VAT = 0.19;\nexport const tax = (cents) => Math.floor(cents * VAT);\n',
      );
      for (const [name, line] of Object.entries({
        test: 'echo 41 passed',
        migrate: ':',
        deploy: ':',
        soak: 'exec sleep 600',
      }))
        chmodSync(world.write(`${repository}/${name}`, `#!/bin/sh\n${line}\n`), 0o755);
      const commit = `git init -qb ${branch} && git add . && git -c user.name=a -c user.email=a@example.com commit -qm First`;
      execFileSync('sh', ['-c', commit], { cwd: `${world.home}/${repository}`, env: world.env });
    }
    const app = await launchApp(world, desktop);
    await (await app.window('hub')).close();
    await showBackdrop(world, desktop);

    const pickles = [];
    for (const [agent, repository, text, script, reply, status] of DAY) {
      world.model.scripts.set(text, script);
      world.model.replies.set(text, reply);
      const { id } = await app.call(IN_WORKTREES.includes(text) ? 'createInWorktree' : 'create', {
        cwd: `${world.home}/${repository}`,
        agent,
        text,
      });
      const pickle = pickleOn(app.call, id);
      await (status === 'running'
        ? expect.poll(async () => (await pickle.show()).actions.length).toBe(1)
        : pickle.wait());
      expect([text, await pickle.status()]).toEqual([text, status]);
      pickles.push(pickle);
    }
    for (const { id } of pickles.slice(0, READ)) await app.call('markRead', { id });
    const [totals, failed, limited, asking] = [10, 12, 13, 14].map((index) => pickles[index]);
    await app.call('regroup', { ids: [pickles[0].id, pickles[15].id], group: 'Release' });
    expect(await app.dock.locator('.tiles .tile').count()).toBe(DAY.length);

    const inMain = (name: string, input: object = {}) =>
      app.dock.evaluate(([method, value]) => window.pickle.call('desk', method, value), [name, input]);
    for (const language of ['en', 'ko'] as const) {
      const photograph = async (name: string) => {
        await desktop.closeBanners();
        await app.photograph(`${name}-${language}`);
      };
      await app.call('updateSettings', { language });
      const card = await app.openCard(totals.id);
      await card.sees('5.94');
      await inMain('toggleOverview');
      const overview = await app.window('overview');
      await overview.locator('.question fieldset:enabled').waitFor();
      await overview.getByText('fix/rounding').first().waitFor();
      // Side by side, for the picture.
      await app.electron.evaluate(({ BrowserWindow }) =>
        BrowserWindow.getFocusedWindow()?.setBounds({ x: 10, width: 906 }),
      );
      await desktop.xdotool('mousemove', 1100, 880);
      await photograph('day');
      await overview.getByRole('option', { name: /Speed up search/ }).click();
      await photograph('day-limit');
      await overview.getByRole('combobox').fill('re');
      await photograph('day-find');
      await inMain('toggleOverview');
      await card.page.close();

      const cards = [];
      for (const { id } of [asking, limited, failed]) cards.push(await app.openCard(id));
      await photograph('day-cards');
      for (const { page } of cards) await page.close();
      for (const [page, method] of [
        ['changes', 'openChanges'],
        ['handoff', 'openHandoff'],
      ]) {
        await inMain(method, { id: totals.id });
        const window = await app.window(page);
        await window.getByText('tax.js').first().waitFor();
        await photograph(`day-${page}`);
        await window.close();
      }
      await inMain('openHub', { page: 'home' });
      const hub = await app.window('hub');
      for (const [index, page] of (await hub.locator('nav > :is(button, a)').all()).entries()) {
        await page.click();
        await photograph(`day-hub-${index}`);
      }
      await inMain('openHub', { page: 'settings' });
      await hub.getByRole('tab').nth(1).click();
      await photograph('day-settings');
      await hub.close();
      await app.call('updateSettings', {
        dock: { edge: 'bottom', along: 0.5, displayId: null },
        foldedGroups: ['group:Release'],
      });
      await app.hover(app.tile('Migrate'));
      await app.window('preview');
      await photograph('day-bottom');
      await desktop.xdotool('mousemove', 700, 20);
      await app.call('updateSettings', {
        dock: { edge: 'right', along: 0.5, displayId: null },
        foldedGroups: [],
      });
    }

    // The end of the day: answer, go on past the failure, and clear up.
    const [question] = await app.call('questions', asking);
    await app.call('answer', { id: asking.id, questionId: question.id, value: true });
    await expect.poll(asking.status).toBe('completed');
    world.model.scripts.clear();
    await app.call('retry', failed);
    await expect.poll(failed.status).toBe('completed');
    await inMain('archiveFinished');
    await expect.poll(() => app.dock.locator('.tiles .tile').count()).toBe(6);
    await app.photograph('day-over');
  },
);
