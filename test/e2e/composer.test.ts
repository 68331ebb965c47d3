import { execFileSync, spawn } from 'node:child_process';
import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { MAX_IMAGE_BYTES, MAX_IMAGES } from '../../electron/api/model/limits.ts';
import { appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { PNG } from '../support/world.ts';
import { dropFiles } from './drop-support.ts';
import { arrived } from './unsent-support.ts';

const desktop = useDesktop();

test('Return steers, Option+Return follows up, and the queue can be edited and pulled back', async () => {
  const { model, app, card, holdTurn } = await appWithCard(desktop);
  const { page, composer } = card;
  await holdTurn();
  await card.type('then update the docs', 'Alt+Enter');
  await card.type('drop this', 'Alt+Enter');
  await composer.pressSequentially('use cents');
  await composer.press('Shift+Enter');
  await composer.pressSequentially('not floats');
  await composer.press('Enter');
  await expect.poll(card.shownQueue).toEqual(['use cents not floats', 'then update the docs', 'drop this']);
  await app.photograph('card-queue');

  await app.doubleClick(page.getByRole('button', { name: 'Remove queued message' }).last(), () =>
    expect.poll(card.shownQueue).toHaveLength(2),
  );
  await arrived(page);
  expect((await app.call('queue', { id: card.id })).queue).toHaveLength(2);

  await app.feelFocus(page);
  const edit = page.getByRole('button', { name: 'Edit queued message' }).last();
  const editor = page.getByRole('textbox', { name: 'Queued message' });
  await edit.click();
  await editor.fill('then, which is half written, the');
  await app.glanceAway(page);
  expect(await editor.count()).toBe(1);
  await page.keyboard.type(' rest');
  expect(await editor.inputValue()).toBe('then, which is half written, the rest');
  await editor.fill('then the changelog');
  await page.keyboard.press('Enter');
  await expect.poll(card.shownQueue).toEqual(['use cents not floats', 'then the changelog']);

  await card.type('half a thought', 'Alt+ArrowUp');
  await expect
    .poll(() => composer.inputValue())
    .toBe('use cents\nnot floats\n\nthen the changelog\n\nhalf a thought');
  expect(await card.shownQueue()).toEqual([]);

  await card.type('last', 'Alt+Enter');
  await expect.poll(card.shownQueue).toEqual(['last']);
  await card.pick('Stop session');
  await card.sees('Paused after Stop');
  await expect.poll(card.shownStatus).toBe('Stopped');
  await app.photograph('card-paused');
  await page.getByRole('button', { name: 'Resume' }).click();
  await card.sees('Done: last');
  expect(model.prompts()).toEqual(['Long job\nHOLD', 'last']);

  // Its turn comes while it is being edited.
  await card.wait();
  await holdTurn('Again');
  await card.type('Run the tests', 'Alt+Enter');
  await edit.click();
  await page.keyboard.type(' and delete');
  await app.whileAway(async () => {
    model.release();
    await card.sees('Done: Run the tests');
  });
  expect(model.prompts().at(-1)).toBe('Run the tests');
  await expect.poll(() => composer.inputValue()).toBe('Run the tests and delete');
});

test('pasted and dropped images and files reach Pi, and screenshots block the pull-back', async () => {
  const { world, model, app, card, holdTurn } = await appWithCard(desktop);
  const { page, composer } = card;
  await holdTurn();
  const picture = world.write('shop/dot.png', Buffer.from(PNG, 'base64'));
  const notes = world.write('shop/my notes.txt', 'notes');
  world.own(
    spawn('xclip', ['-quiet', '-selection', 'clipboard', '-t', 'image/png', picture], {
      env: world.env,
      stdio: 'ignore',
    }),
  );
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.availableFormats()))
    .toContain('image/png');
  await composer.press('Control+v');
  await page.locator('.thumbnail').waitFor();

  const huge = world.write('huge.png', Buffer.concat([Buffer.from(PNG, 'base64')], MAX_IMAGE_BYTES + 1));
  const misnamed = world.write('dot.jpg', Buffer.from(PNG, 'base64'));
  await dropFiles(page, [huge, misnamed, notes, world.write('shop/pointer.png', 'version 1')]);
  await expect.poll(() => composer.inputValue()).toBe('@"my notes.txt" @pointer.png ');
  await card.sees('An image can be at most 20 MB.');
  expect(await page.locator('.thumbnail img[src^="data:image/png"]').count()).toBe(2);
  await app.photograph('card-attachments');

  await composer.press('Alt+Enter');
  await card.sees('🖥️ 2 attached');
  await composer.press('Alt+ArrowUp');
  await card.sees('A queued message has images, which cannot go back into the composer.');
  expect(await card.shownQueue()).toHaveLength(1);
  await app.photograph('card-refused');
  model.release();
  await card.wait();
  await expect.poll(() => page.locator('.bubble img').count()).toBe(2);
  expect(JSON.stringify(model.requests.at(-1)).match(/data:image\/png/g)).toHaveLength(2);

  await dropFiles(page, Array(MAX_IMAGES + 1).fill(picture));
  await expect.poll(() => page.locator('.thumbnail').count()).toBe(MAX_IMAGES + 1);
  await composer.press('Enter');
  await card.sees('A message can have at most 20 images.');
});

test('commands and files complete, and shell commands show their output', async () => {
  const { world, app, card } = await appWithCard(desktop);
  const { page, composer } = card;
  execFileSync('git', ['init', '-q'], { cwd: world.project, env: world.env });
  world.write('shop/.gitignore', 'build\n');
  for (const path of ['src/tax.js', 'docs/syntax.md', 'build/tax.js']) world.write(`shop/${path}`, '');
  const deep = `${'packages/'.repeat(9)}refund.ts`;
  world.write(`shop/${deep}`, '');
  const options = () => page.getByRole('option').locator('.mono').allInnerTexts();

  await composer.pressSequentially('Look at @tax');
  await expect.poll(options).toEqual(['src/tax.js', 'docs/syntax.md']);
  await composer.press('ArrowDown');
  await composer.press('Enter');
  expect(await composer.inputValue()).toBe('Look at @docs/syntax.md ');

  const isEndShown = (path: Locator) =>
    path.evaluate((place) => {
      const text = document.createRange();
      text.selectNodeContents(place);
      return text.getBoundingClientRect().right <= place.getBoundingClientRect().right + 1;
    });
  await composer.fill('@refund');
  expect(await isEndShown(page.getByRole('option', { name: 'refund' }).locator('.mono'))).toBe(true);

  await composer.fill('/');
  await expect.poll(options).toEqual(expect.arrayContaining(['/compact', '/tree']));
  await app.photograph('card-completion');
  await composer.pressSequentially('na');
  await composer.press('Tab');
  await composer.pressSequentially('Taxes');
  await composer.press('Enter');
  await app.tile('Taxes').waitFor();

  await card.type('!!echo $((6 * 7))');
  await expect.poll(() => page.locator('.output').allInnerTexts()).toEqual(['42']);
  await expect.poll(card.shownStatus).toBe('Idle');
  await card.type('/compact now');
  await card.sees('There is nothing to compact yet');
  await card.say(`Look\nREAD ${deep}`);
  expect(await isEndShown(page.locator('.subject', { hasText: deep }))).toBe(true);
});

test('Return during Korean composition sends once, with the last syllable', async () => {
  const { card } = await appWithCard(desktop);
  const input = await card.page.context().newCDPSession(card.page);
  await card.composer.fill('안');
  await input.send('Input.imeSetComposition', { text: '녕', selectionStart: 1, selectionEnd: 1 });
  // As macOS does it: the input method takes the key, commits, and passes the key on.
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 229,
  });
  await input.send('Input.insertText', { text: '녕' });
  await card.page.keyboard.press('Enter');
  await card.sees('Done: 안녕');
  await card.wait();
  expect(await card.texts('user')).toEqual(['안녕']);
  expect(await card.composer.inputValue()).toBe('');
});

test('a draft survives a crashed window and a killed app, and a refused message comes back', async () => {
  const { world, app, card } = await appWithCard(desktop);
  await card.type('/compact please');
  await card.sees('There is no session file yet.');
  expect(await card.composer.inputValue()).toBe('/compact please');

  await card.composer.fill('do not lose me');
  await expect.poll(async () => (await card.show()).draft).toBe('do not lose me');
  const inCard = (script: string) =>
    app.electron.evaluate(({ webContents }, code) => {
      const contents = webContents
        .getAllWebContents()
        .find((each) => each.getURL().includes('page=card&id'))!;
      return code
        ? !contents.isCrashed() && !contents.isLoading() && contents.executeJavaScript(code)
        : contents.getOSProcessId();
    }, script);
  const crashed = await inCard('');
  process.kill(crashed, 'SIGKILL');
  await expect.poll(async () => [0, crashed].includes(await inCard(''))).toBe(false);
  await expect.poll(() => inCard('document.querySelector("textarea")?.value')).toBe('do not lose me');

  await app.kill();
  const again = await (await launchApp(world, desktop)).openCard(card.id);
  await expect.poll(() => again.composer.inputValue()).toBe('do not lose me');
});
