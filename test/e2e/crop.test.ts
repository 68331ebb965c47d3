import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { appWithCard, useDesktop } from '../support/app.ts';
import { SCREEN } from '../support/desktop.ts';
import { dropFiles } from './drop-support.ts';
import { draftImagesIn } from './unsent-support.ts';

const desktop = useDesktop();

test('a screenshot is cropped to the last region that was dragged or keyed, and no finished drawing is lost', async () => {
  const { world, app, card } = await appWithCard(desktop);
  const attachedSize = () =>
    card.page.locator('.composer img').evaluate((image) => [image.naturalWidth, image.naturalHeight]);
  const edit = async (width: number) => {
    await card.page.getByRole('button', { name: 'Draw on the image' }).click();
    const sketch = await app.window('sketch');
    await expect.poll(() => sketch.locator('canvas').evaluate((canvas) => canvas.width)).toBe(width);
    return sketch;
  };
  await card.page.getByRole('button', { name: 'Attach a screenshot' }).click();

  let sketch = await edit(SCREEN.width);
  await sketch.getByRole('button', { name: 'Crop' }).click();
  const { x, y, width, height } = (await sketch.locator('canvas').boundingBox())!;
  // Backwards and past the edge; then a stray click.
  await sketch.mouse.move(x + width / 2, y + height / 2);
  await sketch.mouse.down();
  await sketch.mouse.move(x - 5, y - 5);
  await sketch.mouse.up();
  await sketch.mouse.click(x + 50, y + 50);
  await app.photograph('crop');
  await app.click(sketch.getByRole('button', { name: 'Done' }));
  const near = (size: number) => expect.closeTo(size, -1);
  await expect.poll(attachedSize).toEqual([near(SCREEN.width / 2), near(SCREEN.height / 2)]);

  await expect.poll(() => sketch.isClosed()).toBe(true);
  const [half] = await attachedSize();
  sketch = await edit(half);
  // C, where Dvorak has it.
  await sketch.locator('canvas').dispatchEvent('keydown', { key: 'c', code: 'KeyI' });
  for (const key of [...Array(5).fill('Shift+ArrowRight'), ...Array(5).fill('Shift+ArrowDown')])
    await sketch.keyboard.press(key);
  await app.click(sketch.getByRole('button', { name: 'Done' }));
  await expect.poll(attachedSize).toEqual([near(SCREEN.width / 20), near(SCREEN.height / 20)]);

  // A photograph stays a JPEG, as which it is many times smaller.
  await expect.poll(() => sketch.isClosed()).toBe(true);
  await card.page.getByRole('button', { name: 'Remove image' }).click();
  execFileSync('convert', ['-size', '300x200', 'plasma:', `${world.home}/photo.jpg`]);
  await dropFiles(card.page, [`${world.home}/photo.jpg`]);
  sketch = await edit(300);
  await card.page.evaluate(
    (imageId) => void window.pickle.call('desk', 'sketch', { imageId }),
    draftImagesIn(world, card.id)[0],
  );
  await sketch.keyboard.press('Shift+ArrowRight');
  await card.type('Sent too early');
  await card.sees('Done: Sent too early');
  expect(app.pagesNamed('sketch')).toHaveLength(1);
  await sketch.getByRole('button', { name: 'Done' }).click();
  await card.page.locator('.composer img[src^="data:image/jpeg"]').waitFor();

  await expect.poll(() => sketch.isClosed()).toBe(true);
  sketch = await edit(300);
  await card.page.getByRole('button', { name: 'Close card' }).click();
  await expect.poll(() => sketch.isClosed()).toBe(true);
});
