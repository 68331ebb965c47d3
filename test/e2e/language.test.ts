import { expect, test } from 'vitest';
import korean from '../../assets/locales/ko.json' with { type: 'json' };
import { appWithCard, launchApp, useDesktop } from '../support/app.ts';
import { createWorld } from '../support/world.ts';

const desktop = useDesktop();

test('a change of language reaches every window, native menu and banner at once, and keeps the draft', async () => {
  const { app, card } = await appWithCard(desktop);
  await card.composer.fill('draft');
  await app.click(app.dock.locator('.grip'));
  await app.choose('Settings…');
  const hub = await app.window('hub');
  await app.focused(hub);
  await hub.getByRole('combobox', { name: 'Language' }).selectOption('ko');

  await hub.getByRole('tab', { name: korean['Pickles and workspace'] }).waitFor();
  await expect.poll(card.shownStatus).toBe(korean.Idle);
  expect(await card.page.getByRole('textbox', { name: korean.Message, exact: true }).inputValue()).toBe(
    'draft',
  );
  await card.say('세금');
  await expect
    .poll(desktop.banners)
    .toEqual([{ summary: korean['Completed: {{title}}'].replace('{{title}}', '세금'), body: 'Done: 세금' }]);
  await app.click(app.tile('세금'), 3);
  expect((await app.menu())[0].label).toBe(korean['Pin Picky Input to This Pickle']);
  await app.photograph('korean');
  await app.closeMenu();
});

test('by default the language follows the system, and the Hub’s filters have room for it in large text', async () => {
  const world = await createWorld();
  world.env.LANGUAGE = 'ko_KR';
  const app = await launchApp(world, desktop);
  const hub = await app.window('hub');
  await hub.getByRole('heading', { name: korean['Start a Pickle'] }).waitFor();

  await app.call('updateSettings', { textSize: 'larger' });
  await hub.locator('html[data-text-size=larger]').waitFor();
  await hub.getByRole('button', { name: korean.Sessions, exact: true }).click();
  const agents = hub.getByRole('combobox', { name: korean.Agent });
  const roomForArrow = await agents.evaluate((select: HTMLSelectElement) => {
    const { font, paddingLeft, paddingRight } = getComputedStyle(select);
    const pen = Object.assign(document.createElement('canvas').getContext('2d')!, { font });
    const { width } = pen.measureText(select.selectedOptions[0].text);
    return select.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) - width;
  });
  expect(roomForArrow).toBeGreaterThan(20);
});
