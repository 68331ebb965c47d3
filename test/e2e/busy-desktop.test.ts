import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { appWithCard, useDesktop } from '../support/app.ts';
import { showBackdrop } from '../support/backdrop.ts';
import { pickleOn } from '../support/host.ts';

const desktop = useDesktop();

const ANSWER = `The totals were a cent off because \`tax\` rounded **down**. It now rounds half up:

\`\`\`js
export const tax = (cents) => Math.round(cents * VAT);
\`\`\`

| Net | Before | Now |
| --- | --- | --- |
| 4.99 | 5.93 | 5.94 |
| 10.00 | 11.90 | 11.90 |`;

test('over another app, each Pickle shows its own status while one is steered', async () => {
  const { world, model, app, card } = await appWithCard(desktop);
  await showBackdrop(world, desktop);
  execFileSync('git', ['init', '-q', '-b', 'fix/rounding'], { cwd: world.project, env: world.env });
  world.write(
    'shop/src/tax.js',
    'const VAT = 0.19;\nexport const tax = (cents) => Math.floor(cents * VAT);\n',
  );
  world.installExtension();

  const question = 'Invoice totals are sometimes a cent off. Find out why and fix it.';
  model.scripts.set(question, ['RUN grep -rn "Math\\." src', 'EDIT src/tax.js floor round']);
  model.replies.set(question, ANSWER);
  model.scripts.set('Good. Add a test for 4.99.', [
    'WRITE test/tax.test.js assert.equal(tax(499), 95);',
    'HOLD',
  ]);
  model.replies.set('Good. Add a test for 4.99.', 'The test is in. Running it'.padEnd(52));
  await app.call('configure', { id: card.id, title: 'Totals', notify: false });
  const others = { Docs: 'Update the docs', Deploy: 'Ship it\nRUN echo guarded' };
  for (const [title, text] of Object.entries(others)) {
    const { id } = await app.call('create', { cwd: world.project, title, text });
    await pickleOn(app.call, id).wait();
  }
  await card.say(question);
  // A result is read only in a focused card.
  await app.call('open', { id: card.id });
  await card.type('Good. Add a test for 4.99.');
  await card.sees('The test is in.');
  await card.type('Then update the changelog', 'Alt+Enter');
  await expect.poll(card.shownQueue).toEqual(['Then update the changelog']);

  const labels = () => app.dock.locator('.tile').evaluateAll((tiles) => tiles.map((tile) => tile.ariaLabel));
  await expect
    .poll(labels)
    .toEqual([
      'Picky, Idle',
      'Totals, Running',
      'Docs, Completed, unread',
      'Deploy, Needs an answer, unread',
    ]);
  await app.call('open', { id: card.id });
  await expect.poll(desktop.activeTitle).toBe('Totals');
  await desktop.xdotool('key', 'ctrl+alt+shift+Down');
  await expect.poll(() => app.nativeState(card.page)).toMatchObject({ height: 620 });
  await desktop.closeBanners();
  await app.photograph('busy-desktop');
});
