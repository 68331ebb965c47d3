// The real Claude Code, driven from the windows.
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appWithCard, useDesktop } from '../support/app.ts';

const desktop = useDesktop();

test('permissions, choices and plans are answered on the card, the tile and its preview, and never by accident', async () => {
  const { world, model, app, card: first } = await appWithCard(desktop, { agent: 'claude-code' });
  world.write('.claude/settings.json', '{}');
  await app.call('archive', { id: first.id });
  await app.click(app.dock.getByRole('button', { name: 'New Pickle' }));
  await app.choose('New Pickle with Claude Code in', '~/shop');
  const started = async () => (await app.call('snapshot', {})).pickles.find(({ archived }) => !archived);
  await expect.poll(started).toMatchObject({ agent: 'claude-code' });
  let card = await app.openCard((await started())!.id);
  const button = (name: string | RegExp) => card.page.getByRole('button', { name });
  const made = (name: string) => existsSync(`${world.project}/${name}`);
  const heard = () => JSON.stringify(model.requests.at(-1)?.messages);
  const asks = (command: string) =>
    expect.poll(() => app.call('questions', { id: card.id })).toMatchObject([{ command }]);

  // Claude Code takes zsh where there is one, which refuses a pattern that matches nothing.
  world.write('shop/cart.txt', '');
  const exact = 'touch "a<b>`echo c`" **';
  const long = `touch d # ${'and so on '.repeat(12)}end`;
  model.scripts.set(
    'Set up the shop',
    [exact, 'touch b', 'touch c', long].map((line) => `RUN ${line}`),
  );
  await app.whileAway(() => card.say('Set up the shop'));
  await asks(exact);
  expect(await card.page.locator('.question pre').innerText()).toBe(exact);
  await expect
    .poll(async () => (await desktop.banners()).at(-1)?.body)
    .toContain('\ntouch "a&lt;b&gt;`echo c`" **\n');
  await expect.poll(() => button('Allow once').isEnabled()).toBe(true);
  await app.photograph('permission');
  const { width, height } = (await app.nativeState(card.page))!;
  const resize = async (size: number[], textSize: 'normal' | 'larger') => {
    await app.call('updateSettings', { textSize });
    await app.electron.evaluate(
      ({ BrowserWindow }, { url, to }) =>
        BrowserWindow.getAllWindows()
          .find(({ webContents }) => webContents.getURL() === url)!
          .setBounds({ width: to[0], height: to[1] }),
      { url: card.page.url(), to: size },
    );
    await expect.poll(() => card.page.evaluate('innerWidth')).toBe(size[0]);
  };
  const unreadablePickers = () =>
    card.page.locator('.facts .picker').evaluateAll((pickers) =>
      pickers.flatMap((picker) => {
        const name = picker.querySelector('span')!;
        const fits = picker.getBoundingClientRect().right <= 360;
        return fits && name.clientWidth >= Math.min(name.scrollWidth, 40) ? [] : name.textContent;
      }),
    );
  for (const textSize of ['normal', 'larger'] as const) {
    await resize([360, height], textSize);
    await app.photograph(`permission-narrow-${textSize}`);
    expect(await unreadablePickers()).toEqual([]);
  }
  await resize([361, 320], 'normal');
  await app.photograph('permission-least');
  const bottomOf = async (selector: string) => {
    const box = (await card.page.locator(selector).boundingBox())!;
    return box.y + box.height;
  };
  expect(await bottomOf('.question pre')).toBeLessThan((await bottomOf('.tray')) - 24);
  await resize([width, height], 'normal');
  await desktop.xdotool('key', 'Return', 'y', 'space');
  await expect.poll(() => card.composer.inputValue()).toBe('y ');
  await asks(exact);
  await card.composer.fill('');

  // The pointer goes on clicking where Allow was.
  await app.hover(button('Allow once'));
  await desktop.xdotool('click', '--repeat', 8, '--delay', 250, 1);
  await asks('touch b');
  expect([made('a<b>c'), made('b')]).toEqual([true, false]);
  await card.page.getByRole('textbox', { name: 'Reason for refusing' }).fill('Not in this folder');
  await card.page.keyboard.press('Enter');
  await asks('touch c');
  expect([made('b'), heard().includes('Not in this folder')]).toEqual([false, true]);

  await card.page.getByRole('textbox', { name: 'Reason for refusing' }).fill('Half a thought');
  await app.click(button('Close card'));
  // A tile whose card is open has no preview.
  await expect.poll(() => card.page.isClosed()).toBe(true);
  await desktop.closeBanners();
  await app.hover(app.tile('Set up'));
  const preview = await app.window('preview');
  const allow = preview.getByRole('button', { name: 'Allow once' });
  await expect.poll(() => allow.isEnabled()).toBe(true);
  await app.photograph('permission-preview');
  const { x, y } = await app.pointOf(allow);
  await desktop.xdotool('mousemove', x - 1, y, 'mousemove', x, y, 'click', 1);
  await asks(long);
  expect(made('c')).toBe(true);

  await app.click(app.tile('Set up'), 3);
  expect((await app.menu()).map(({ label }) => label)).not.toContain('Allow once');
  await app.photograph('permission-menu');
  await app.choose('Refuse');
  expect([(await card.wait()).status, made('d')]).toEqual(['completed', false]);

  card = await app.openCard(card.id);
  await expect.poll(() => card.composer.inputValue()).toBe('Half a thought');
  const options = [
    { label: 'Cards', description: 'Visa and Mastercard, through the gateway' },
    { label: 'Invoices', description: 'Paid within 30 days' },
  ];
  const questions = [{ question: 'Which ways to pay?', header: 'Payment', multiSelect: true, options }];
  world.write('shop/tax.js', 'export const tax = (cents) => Math.floor(cents * 0.19);\n');
  model.scripts.set('Add payments', [
    `TOOL AskUserQuestion ${JSON.stringify({ questions })}`,
    `READ ${world.project}/tax.js`,
    `EDIT ${world.project}/tax.js floor round`,
  ]);
  await card.type('Add payments');
  const invoices = card.page.getByRole('checkbox', { name: /Invoices/ });
  await invoices.dblclick();
  expect(await invoices.isChecked()).toBe(false);
  await invoices.click();
  await card.page.getByRole('textbox', { name: 'Your own answer' }).fill('Vouchers');
  await desktop.closeBanners();
  await app.photograph('question-choices');
  await button('Answer').click();
  await card.page.locator('.question .diff-view').getByText('Math.round').waitFor();
  expect(heard()).toMatch(/Invoices, Vouchers/);
  await expect.poll(() => button('Allow once').isEnabled()).toBe(true);
  await app.photograph('permission-diff');
  await desktop.xdotool('key', 'ctrl+shift+a', 'Return');
  await expect.poll(card.shownStatus).toBe('Completed');
  expect(readFileSync(`${world.project}/tax.js`, 'utf8')).toContain('Math.round');

  await card.pick('Rewind message…');
  expect(await card.page.getByRole('dialog').innerText()).toContain('you can go back to it');
  await button('Cancel').click();

  await button(/^Mode:/).click();
  await card.page.getByRole('menuitemradio', { name: /plan/i }).click();
  await button(/^Mode: plan/i).waitFor();
  const plan = '## Refunds\n\n1. Add a `refunds` table.\n2. Credit the **original** payment.\n';
  await card.say('Think first');
  const [file] = /[^\s"]+\/\.claude\/plans\/[\w-]+\.md/.exec(heard())!;
  const writing = `TOOL Write ${JSON.stringify({ file_path: file, content: plan.repeat(6) })}`;
  model.scripts.set('Plan refunds', [writing, 'TOOL ExitPlanMode {}']);
  await card.type('Plan refunds');
  await expect.poll(() => button('Approve plan').isEnabled()).toBe(true);
  await card.page.locator('.question').getByRole('heading', { name: 'Refunds' }).first().waitFor();
  await desktop.closeBanners();
  expect(await card.page.evaluate('document.activeElement.outerHTML')).toMatch(/^<textarea/);
  await app.photograph('plan');
  await button('Approve plan').click();
  await expect.poll(card.shownStatus).toBe('Completed');
});

test('a Pickle goes on with another agent from its menu, and comes back in one click at a limit', async () => {
  const { model, app, card } = await appWithCard(desktop, { agent: 'claude-code' });
  const { page } = card;
  await card.say('Add tax to the invoice');
  await page.getByRole('button', { name: 'Pickle menu' }).click();
  await page.getByRole('menuitem', { name: 'Continue with…' }).click();
  const choice = page.getByRole('menuitem', { name: 'Claude Code' });
  await choice.waitFor();
  await app.photograph('continue-with');
  await choice.click();
  await page.getByRole('separator', { name: 'Continued with Claude Code' }).waitFor();
  await app.dock.getByRole('button', { name: /^Add tax to the invoice, Claude Code/ }).waitFor();
  await card.composer.fill('!ls');
  await card.sees('Claude Code runs no shell commands for other programs.');

  model.scripts.get = () => (model.requests.at(-1)?.model?.startsWith('claude') ? ['LIMIT'] : []);
  await card.type('Round it properly');
  await card.sees(/^Claude Code \(.+\) has reached a limit/);
  await page.getByRole('button', { name: 'Switch model and retry' }).waitFor();
  expect(await page.getByRole('button', { name: /^Continue with/ }).allInnerTexts()).toEqual([
    'Continue with Pi',
  ]);
  await app.photograph('limit');
  await page.getByRole('button', { name: 'Continue with Pi' }).click();
  await page.getByRole('separator', { name: 'Continued with Pi' }).waitFor();
  await expect.poll(card.shownStatus).toBe('Completed');
  expect(model.prompts().at(-1)).toContain('Round it properly');
  expect(await app.dock.locator('.tiles .tile').count()).toBe(1);
  await app.photograph('continued');

  await app.call('open', {});
  const hub = await app.window('hub');
  await hub.getByText('Pi is logged in and ready.').waitFor();
  await hub.getByRole('combobox').selectOption('claude-code');
  await hub.getByText('Pi is logged in').waitFor({ state: 'hidden' });
});
