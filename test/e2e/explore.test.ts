import { expect, test } from 'vitest';
import { accessibilityFaults } from '../explore/accessibility.ts';
import { openBrowser } from '../explore/browser.ts';
import { startExplore, writeHistory } from '../explore/fixtures.ts';
import { append, prompt, reply } from '../sessions/history.ts';
import { useDesktop } from '../support/app.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

test('a browser gets the live session, checkpoint and handoff pages, with no host', async () => {
  const world = await createWorld();
  const { cart } = writeHistory(world);
  const server = await startExplore(world);
  const browser = await openBrowser(world, desktop);
  const page = await browser.firstWindow();
  const [faults, origins] = [[] as string[], new Set<string>()];
  browser.context().on('request', (request) => origins.add(new URL(request.url()).origin));
  browser.context().on('weberror', (failure) => faults.push(failure.error().message));
  browser.context().on('console', (message) => message.type() === 'error' && faults.push(message.text()));

  await page.goto(server.url);
  await page.getByRole('searchbox').fill('바구니');
  await page.locator('mark').click();
  expect(await page.getByRole('navigation').getByRole('button').allInnerTexts()).toEqual([
    'Sessions',
    'Usage',
    'Checkpoints',
  ]);
  await page.getByRole('log').getByText('장바구니를 비웠습니다.').waitFor();
  expect(await page.getByRole('button', { name: 'Show in dock' }).count()).toBe(0);
  append(cart, [
    prompt('More'),
    reply('![pixel](http://127.0.0.1:9/pixel.png) <script>boom()</script> Live'),
  ]);
  await page.getByRole('log').getByText('Live').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  const opening = browser.waitForEvent('window');
  await page.getByRole('button', { name: 'Hand off…' }).click();
  const handoff = await opening;
  await handoff.getByText('rm cart.json').first().waitFor();
  await handoff.close();

  await page.getByRole('button', { name: 'Checkpoints' }).click();
  await page.getByRole('heading', { name: 'Checkpoints' }).first().waitFor();
  expect(await page.getByText('only in the app').count()).toBe(0);
  expect(faults).toEqual([]);
  expect([...origins]).toEqual([new URL(server.url).origin]);

  await page.getByRole('button', { name: 'Sessions', exact: true }).click();
  server.child.kill();
  await page.getByText('This list is not live').waitFor();
});
