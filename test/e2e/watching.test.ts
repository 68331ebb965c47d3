// Sessions that agents write outside the app, as it follows them.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { claudeCode, codex, type Format, type Place } from '../bench/formats.ts';
import { jsonl } from '../support/agent-home.ts';
import { appWithCard, useDesktop } from '../support/app.ts';
import type { World } from '../support/world.ts';

const desktop = useDesktop();

const STEP = { said: 'First the tests.', command: 'npm test', output: '3 passed' };

function gemini({ id, uuid, now }: Place): Format {
  const message = (type: string, content: unknown) => ({ id: uuid(), timestamp: now(), type, content });
  return {
    file: `.gemini/tmp/shop/chats/session-${id}.jsonl`,
    header: [{ sessionId: id, startTime: now() }],
    prompt: (text) => [message('user', [{ text }])],
    step({ said, output, ...args }) {
      const reply = message('gemini', said);
      const call = { id: uuid(), name: 'run_shell_command', args };
      const result = [{ functionResponse: { response: { output } } }];
      return [
        { ...reply, toolCalls: [{ ...call, status: 'executing' }] },
        { ...reply, toolCalls: [{ ...call, status: 'success', result }] },
      ];
    },
    reply: (text) => [message('gemini', text)],
  };
}

/** A session in the scratch project that is happening now. */
function startSession(world: World, formatOf: (place: Place) => Format) {
  const id = randomUUID();
  const format = formatOf({ id, cwd: world.project, uuid: randomUUID, now: () => new Date().toISOString() });
  const file = world.write(format.file, jsonl(format.header));
  return { ...format, id, write: (...records: object[]) => appendFileSync(file, jsonl(records)) };
}

test('tiles and cards follow three agents as they write', async () => {
  const { world, app } = await appWithCard(desktop);
  world.write('.gemini/tmp/shop/.project_root', world.project);
  const agents = [
    { name: 'Claude Code', format: claudeCode, resume: /claude --resume/ },
    { name: 'Codex', format: codex, resume: /codex resume/ },
    { name: 'Gemini CLI', format: gemini, resume: /gemini --resume/ },
  ].map(({ name, format, resume }, number) => {
    const session = startSession(world, format);
    const [prompt, reply] = [`Fix the totals of invoice ${number}`, `Invoice ${number} adds up now.`];
    const begun = [...session.prompt(prompt), ...session.step(STEP)];
    const toolResult = begun.pop()!;
    session.write(...begun);
    const finish = () => session.write(toolResult, ...session.reply(reply));
    return { name, resume, session, prompt, reply, finish };
  });
  const tile = (name: string, status: string) =>
    app.dock.getByRole('button', { name: new RegExp(`, ${name}, ${status}`) });
  for (const { name } of agents) await tile(name, 'Running').waitFor({ timeout: 90_000 });

  for (const { name, resume, session, prompt, reply, finish } of agents) {
    const { id } = (await app.call('snapshot', {})).pickles.find(({ nativeId }) => nativeId === session.id)!;
    const card = await app.openCard(id);
    await card.sees(prompt);
    for (const button of ['Go to terminal', 'Open in terminal', 'Hand off…'])
      await card.page.getByRole('button', { name: button }).waitFor();
    expect(await card.composer.count()).toBe((await card.show()).capabilities ? 1 : 0);
    const banners = async () =>
      (await desktop.banners()).filter(({ summary }) => summary.startsWith('Completed')).length;
    const before = await banners();
    await app.whileAway(async () => {
      finish();
      await expect.poll(banners).toBe(before + 1);
    });
    await card.sees(reply);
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

test('one click takes a rate-limited Claude Code session on to Pi, in the same tile', async () => {
  const { world, model, app } = await appWithCard(desktop);
  const session = startSession(world, claudeCode);
  const prompts = ['Fix the totals', 'Now add a test for the rounding'];
  const first = [...session.prompt(prompts[0]), ...session.step(STEP), ...session.reply('They add up now.')];
  session.write(...first, ...session.prompt(prompts[1]), {
    ...session.reply("You've hit your limit")[0],
    isApiErrorMessage: true,
    error: 'rate_limit',
    quotaLimits: { resetsAt: Math.round(Date.now() / 1000) + 7200 },
  });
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
  await expect.poll(() => model.prompts()[0]).toContain(prompts[0]);
  expect(model.prompts()[0]).toContain(prompts[1]);
  await limited.page.getByRole('separator', { name: 'Continued with Pi' }).waitFor();
  await expect.poll(limited.shownStatus).toBe('Completed');
  expect(await app.dock.locator('.tiles .tile').count()).toBe(2);
  await app.photograph('card-continued');
});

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
