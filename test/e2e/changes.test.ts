import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { repositoryIn } from '../changes/repository.ts';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { type App, appWithCard, launchApp, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

const TAX = `/**
 * Tax for one order, in cents.
 */
export function taxOf(order: Order, rate: number): number {
  const taxable = order.items.filter((item) => !item.exempt).reduce((sum, item) => sum + item.price * item.count, 0);
  return Math.floor(taxable * rate);
}

export const DEFAULT_RATE = 0.2;
`;
const EDITS = [
  'EDIT src/billing/tax.ts Math.floor Math.round',
  'EDIT src/billing/tax.ts item.count, item.quantity,',
  'WRITE src/billing/rounding.ts export const HALF = 0.5; // <b>up</b>',
  'RUN rm legacy.js; printf "\\0" > logo.png',
];

async function reviewing() {
  const { world, app, card } = await appWithCard(desktop);
  const repository = repositoryIn(world, { 'src/billing/tax.ts': TAX, 'legacy.js': 'var rate = 20;\n' });
  world.model.scripts.set('Round the tax to the nearest cent', EDITS);
  await card.say('Round the tax to the nearest cent');
  return { world, app, card, ...repository };
}

async function changesWindow(app: App) {
  const page = await app.window('changes');
  await page.locator('.file-heading:focus').waitFor();
  return {
    page,
    press: async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    },
    listed: () => page.locator('.file-row button').evaluateAll((rows) => rows.map(({ title }) => title)),
  };
}

it('opens from the card’s live count, and reviews by keyboard alone, losing nothing that was typed', async () => {
  const { world, app, card, edit, read, script } = await reviewing();
  const count = card.page.getByTitle('Review changes');
  await expect.poll(() => count.innerText()).toBe('4 files +3 −3');
  const editor = script(join(world.home, 'zed'), `echo "$1" > ${world.home}/opened`);
  await app.call('updateSettings', { editor });
  await count.press('Enter');
  const { page, press, listed } = await changesWindow(app);
  expect(await listed()).toEqual(['legacy.js', 'logo.png', 'src/billing/rounding.ts', 'src/billing/tax.ts']);
  expect(await page.locator('ins mark').allInnerTexts()).toEqual(['quantity', 'round']);

  await press('Control+Backspace');
  await expect.poll(() => count.innerText()).toBe('3 files +3 −2');
  await page.getByText('Reverted legacy.js').waitFor();
  expect(read('legacy.js')).toBe('var rate = 20;\n');
  await press('Control+z');
  await expect.poll(listed).toHaveLength(4);

  await press('n', 'n', ...Array(7).fill('ArrowDown'), 'o', 'c');
  await page.keyboard.type('Banker’s rounding, not just "nearest"');
  await expect
    .poll(() => existsSync(`${world.home}/opened`) && readFileSync(`${world.home}/opened`, 'utf8'))
    .toBe(`${world.project}/src/billing/tax.ts:6\n`);
  // The person's own edit moves the line, and the comment goes with it, caret and all.
  edit('src/billing/tax.ts', '/**', 'import type { Order } from "./order.ts";\n/**');
  await page.getByRole('img', { name: 'shared' }).waitFor();
  await page.keyboard.type('.');
  await press('Escape');
  await page.locator('.review-line:focus', { hasText: 'Math.round' }).waitFor();
  await page.getByLabel('Commit message').fill('Round tax');
  expect(await accessibilityFaults(page)).toEqual([]);
  await app.photograph('changes');

  await expect.poll(async () => (await app.call('reviewDraft', { id: card.id })).message).toBe('Round tax');
  await app.kill();
  const again = await launchApp(world, desktop);
  const reopened = await again.openCard(card.id);
  await reopened.page.getByTitle('Review changes').click();
  const second = await changesWindow(again);
  expect(await second.page.getByLabel('Commit message').inputValue()).toBe('Round tax');
  await second.press('Control+Shift+Enter');
  await expect
    .poll(async () => (await reopened.texts('user'))[1])
    .toMatch(/tax.ts:7\n```\n {2}return Math.round.*\n```\nBanker’s rounding, not just "nearest"\.$/);
  await expect.poll(() => second.page.locator('.comment-box').count()).toBe(0);

  await reopened.wait();
  await reopened.type('/clear');
  await reopened.sees('What should Pi do in shop?');
  await expect
    .poll(() => reopened.page.getByTitle('Review changes').allInnerTexts())
    .toEqual(['4 files +3 −3']);
});

it('keeps a comment on its own line among equal ones, and does not commit a ticked file that has become mixed', async () => {
  const { app, card, edit } = await reviewing();
  await card.say('Add two\nRUN printf "a() {\\n}\\nb() {\\n}\\n" > two.js');
  await card.page.getByTitle('Review changes').click();
  const { page } = await changesWindow(app);
  await app.call('configure', { id: card.id, title: 'Round the tax to the nearest cent, and then …' });
  await expect.poll(() => page.title()).toContain('and then');
  expect(await page.getByLabel('Commit message').inputValue()).toBe('Round the tax to the nearest cent');
  await page.locator('[data-path="two.js"] .review-line').last().locator('.diff-gutter').last().click();
  await page.keyboard.type('The end of b');
  await card.say('Add a heading\nRUN sed -i "1i // 1\\n// 2" two.js');
  await expect
    .poll(async () => (await app.call('reviewDraft', { id: card.id })).comments)
    .toMatchObject([{ line: 6 }]);

  const box = page.getByLabel('Commit src/billing/tax.ts');
  await box.uncheck();
  await box.check();
  edit('src/billing/tax.ts', 'Math.round', 'Math.ceil');
  await page.getByText('A commit would take this file whole').waitFor();
  expect(await box.isChecked()).toBe(false);
});

it('shows one turn, commits the chosen files, shows a hook’s refusal, and pushes', async () => {
  const { world, app, card, git, hook, addRemote } = await reviewing();
  const remote = addRemote();
  await card.say('Note it\nWRITE NOTES.md Rounded.');
  await card.composer.focus();
  await app.photograph('changes-card');
  // It loads out of sight while the person reads the card.
  await expect
    .poll(() => app.electron.windows().some((one) => one.url().includes('page=changes')))
    .toBe(true);
  await desktop.xdotool('key', 'ctrl+d');
  const { page, press, listed } = await changesWindow(app);
  const message = page.getByLabel('Commit message');
  const cursorIsOn = (path: string) =>
    expect.poll(() => page.locator('.file-heading:focus h2').allInnerTexts()).toEqual([path]);
  await message.fill('Round');
  await app.doubleClick(page.getByRole('button', { name: 'Revert this file' }).first(), () =>
    expect.poll(listed).toHaveLength(4),
  );
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(listed).toHaveLength(5);
  await cursorIsOn('legacy.js');
  const scope = page.getByLabel('Show');
  await scope.focus();
  await press('n');
  await cursorIsOn('logo.png');
  expect([await scope.inputValue(), await page.getByRole('alert').count()]).toEqual(['all', 0]);
  const pickByPointer = async (value: string) => {
    await scope.focus();
    await scope.dispatchEvent('pointerdown');
    await scope.selectOption(value);
  };
  await pickByPointer('uncommitted');
  await cursorIsOn('NOTES.md');
  await pickByPointer('2');
  await expect.poll(listed).toEqual(['NOTES.md']);
  await page.getByRole('button', { name: 'Show what can be committed' }).click();
  await page.locator('.file-heading:focus', { hasText: 'NOTES.md' }).waitFor();
  await expect.poll(listed).toHaveLength(5);
  await press('x');

  hook('pre-commit', 'seq 60; echo "tax.ts:5 line is too long"; exit 1');
  await message.fill('Round tax');
  await message.press('Control+Enter');
  await page.getByText('tax.ts:5 line is too long').waitFor();
  const endIsInView = page.locator('.errand pre').evaluate((output) => {
    const text = output.ownerDocument.createRange();
    text.selectNodeContents(output);
    return text.getBoundingClientRect().bottom <= output.getBoundingClientRect().bottom;
  });
  expect(await endIsInView).toBe(true);
  await app.photograph('changes-hook');
  hook('pre-commit', 'true');
  await page.getByRole('button', { name: 'Commit 4 files' }).click();
  await expect.poll(listed).toEqual(['NOTES.md']);
  await page.getByText(/^Committed/).waitFor();
  expect(await page.getByLabel('Commit NOTES.md').isChecked()).toBe(false);
  expect([git('log', '-1', '--format=%s'), git('status', '--short')]).toEqual([
    'Round tax\n',
    '?? NOTES.md\n',
  ]);
  await page.getByRole('button', { name: 'Push' }).click();
  await page.getByText('Pushed', { exact: true }).waitFor();
  expect(remote('log', '-1', '--format=%s', 'main')).toBe('Round tax\n');

  hook('pre-push', `until [ -e ${world.home}/closed ]; do sleep 0.05; done; exit 1`);
  await page.getByRole('button', { name: 'Push' }).click();
  await page.getByText('Pushing…').waitFor();
  await desktop.xdotool('key', 'ctrl+w');
  await expect.poll(() => page.isClosed()).toBe(true);
  world.write('closed', '');
  await card.sees('The push failed.');
});
