// Replays files that the real agents wrote. The recordings are kept beside the checkout.
import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { appWithCard, useDesktop } from '../support/app.ts';
import type { World } from '../support/world.ts';

const RECORDINGS = appFile('..', 'shared', 'recordings');
const desktop = useDesktop();

/** Writes a recording into the scratch home as if it were happening now, in the scratch project. */
function replay(world: World, agent: string, scenario: string) {
  const expected = JSON.parse(readFileSync(join(RECORDINGS, agent, 'expected.json'), 'utf8')).find(
    (entry) => entry.scenario === scenario,
  );
  const lines = readFileSync(join(RECORDINGS, agent, 'home', expected.file), 'utf8')
    .replaceAll(expected.cwd, world.project)
    .split(/(?<=\n)/);
  const file = world.write(expected.file, '');
  const write = (count: number) =>
    appendFileSync(
      file,
      lines
        .splice(0, count)
        .join('')
        .replace(/20\d\d-\d\d-\d\dT[\d:.]+Z/g, new Date().toISOString()),
    );
  return {
    expected,
    /** Up to the line where a tool is first called. */
    begin: (marker: RegExp) => write(lines.findIndex((line) => marker.test(line)) + 1),
    finish: () => write(lines.length),
  };
}

test.skipIf(!existsSync(RECORDINGS))('tiles and cards follow three agents as they write', async () => {
  const { world, app } = await appWithCard(desktop);
  const agents = [
    {
      name: 'Claude Code',
      session: replay(world, 'claude-code', 'task'),
      marker: /"type":"tool_use"/,
      resume: /claude --resume/,
    },
    {
      name: 'Codex',
      session: replay(world, 'codex', 'task'),
      marker: /"type":"(CommandExecution|FileChange)"/,
      resume: /codex resume/,
    },
    {
      name: 'Gemini CLI',
      session: replay(world, 'gemini', 'task'),
      marker: /"toolCalls"/,
      resume: /gemini --resume/,
    },
  ];
  const tile = (name: string, status: string) =>
    app.dock.getByRole('button', { name: new RegExp(`, ${name}, ${status}`) });
  for (const { session, marker } of agents) session.begin(marker);
  for (const { name } of agents) await tile(name, 'Running').waitFor({ timeout: 90_000 });

  for (const { name, session, resume } of agents) {
    const { id } = (await app.call('snapshot', {})).pickles.find(
      ({ nativeId }) => nativeId === session.expected.id,
    )!;
    const card = await app.openCard(id);
    await card.sees(session.expected.userMessages[0]);
    for (const button of ['Go to terminal', 'Open in terminal', 'Hand off…'])
      await card.page.getByRole('button', { name: button }).waitFor();
    expect(await card.composer.count()).toBe((await card.show()).capabilities ? 1 : 0);
    const banners = async () =>
      (await desktop.banners()).filter(({ summary }) => summary.startsWith('Completed')).length;
    const before = await banners();
    await app.whileAway(async () => {
      session.finish();
      await expect.poll(banners).toBe(before + 1);
    });
    await card.sees(session.expected.lastAssistantText);
    await tile(name, 'Completed').waitFor();
    await card.pick('Copy resume command');
    await expect.poll(desktop.clipboard).toMatch(resume);
  }
  await expect
    .poll(async () => (await desktop.banners()).filter(({ summary }) => summary.startsWith('Completed')))
    .toHaveLength(3);
  await desktop.closeBanners();
  await app.photograph('watching');
});

test.skipIf(!existsSync(RECORDINGS))(
  'one click takes a rate-limited Claude Code session on to Pi, in the same tile',
  async () => {
    const { world, model, app } = await appWithCard(desktop);
    const session = replay(world, 'claude-code', 'usage-limit');
    session.finish();
    await app.dock.getByRole('button', { name: /Claude Code, At a limit/ }).waitFor({ timeout: 90_000 });
    await expect
      .poll(desktop.banners)
      .toContainEqual({ summary: expect.stringMatching(/^At a limit/), body: expect.any(String) });
    const limited = await app.openCard(
      (await app.call('snapshot', {})).pickles.find(({ driven }) => !driven)!.id,
    );
    await limited.sees(/^Claude Code.* has reached a limit/);
    await app.photograph('card-limit');
    expect(model.requests).toEqual([]);

    await limited.page.getByRole('button', { name: 'Continue with Pi' }).click();
    await expect.poll(() => model.prompts()[0]).toContain(session.expected.userMessages[0]);
    expect(model.prompts()[0]).toContain(session.expected.userMessages[1]);
    await limited.page.getByRole('separator', { name: 'Continued with Pi' }).waitFor();
    await expect.poll(limited.shownStatus).toBe('Completed');
    expect(await app.dock.locator('.tiles .tile').count()).toBe(2);
    await app.photograph('card-continued');
  },
);

test('the rewind picker previews a restore of files, which can be undone', async () => {
  const { world, app, card } = await appWithCard(desktop);
  execFileSync('git', ['init', '-q'], { cwd: world.project, env: world.env });
  const tax = () => readFileSync(`${world.project}/tax.js`, 'utf8');
  await card.say('Add tax\nWRITE tax.js floor', 'Round it\nWRITE tax.js round');
  await card.type('/tree');
  const alsoFiles = card.page.getByRole('checkbox', { name: 'Also restore files' });
  expect(await alsoFiles.isChecked()).toBe(false);
  await alsoFiles.check();
  await card.page.locator('.file-preview [data-mark="+"]').getByText('floor').waitFor();
  await app.photograph('card-rewind-files');
  await card.page.setViewportSize({ width: 360, height: 320 });
  const rewind = card.page.getByRole('button', { name: 'Rewind', exact: true });
  await expect
    .poll(() => rewind.evaluate((button) => button.getBoundingClientRect().bottom))
    .toBeLessThan(320);
  await rewind.click();
  await expect.poll(tax).toBe('floor\n');
  await card.page.getByRole('button', { name: 'Undo file restore' }).click();
  await card.sees('The file restore was undone.');
  expect(tax()).toBe('round\n');
});
