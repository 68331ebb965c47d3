// npm run bench:runners: what the app adds between the person and each real agent.
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { launchApp, useDesktop } from '../support/app.ts';
import { createWorld } from '../support/world.ts';
import { inSeries, median, tableLine, withinTime } from './figures.ts';
import { paintedAt } from './painted.ts';

const AGENTS = ['pi', 'claude-code', 'codex', 'copilot', 'opencode', 'kilo', 'gemini'] as const;
const ROUNDS = 21;
const FILES = 1000;
const FIRST_TOKEN_MS = 300;

const desktop = useDesktop();

/** Notes when a marker was last written to any child of the app, and when one first came back. */
function watchPipes() {
  const passed = (globalThis.passed = {} as Record<string, number>);
  const note = (way: string, chunk: unknown) => {
    for (const [marker] of String(chunk).matchAll(/(?:ask|say)\d+x/g))
      if (way === 'in' || !passed[way + marker]) passed[way + marker] = Date.now();
  };
  process.getBuiltinModule('node:diagnostics_channel').subscribe('child_process', ({ process: child }) =>
    child.once('spawn', () => {
      if (!child.stdin) return;
      const write = child.stdin.write.bind(child.stdin);
      child.stdin.write = (chunk, ...rest) => (note('in', chunk), write(chunk, ...rest));
      child.stdout?.prependListener('data', (chunk) => note('out', chunk));
    }),
  );
}

it.for(AGENTS)('%s', { timeout: 600_000 }, async (agent) => {
  const world = await createWorld({ agent });
  const { model } = world;
  model.beforeAnswer = () => setTimeout(FIRST_TOKEN_MS);
  for (let at = 0; at < FILES; at++) world.write(`shop/src/${at % 40}/${at}.ts`, `export default ${at};\n`);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: world.project, env: world.env });
  git('init', '-q');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start');
  const app = await launchApp(world, desktop);
  await app.electron.evaluate(watchPipes);
  const card = await app.openCard((await app.call('create', { cwd: world.project, agent })).id);
  await app.click(card.composer);

  const rounds = await inSeries(ROUNDS + 1, async (round) => {
    const [ask, say] = [`ask${round}x`, `say${round}x`];
    // The model sends the first half of a reply, then holds.
    model.replies.set(ask, `${say} is the first half, and the rest of the reply follows it.`);
    model.scripts.set(ask, ['HOLD']);
    await card.composer.fill(ask);
    const pressed = await card.page.evaluateHandle(() => {
      const key = { at: 0 };
      document.addEventListener('keydown', () => (key.at = Date.now()), { once: true, capture: true });
      return key;
    });
    await setTimeout(500);
    const painted = paintedAt(card.page, say);
    await desktop.xdotool('key', 'Return');
    const shownAt = await painted;
    const passed = await app.electron.evaluate(() => globalThis.passed);
    await expect.poll(model.held).toBe(1);
    model.release();
    await card.wait();
    const { at } = await pressed.jsonValue();
    return { sent: passed[`in${ask}`] - at, shown: shownAt - passed[`out${say}`] };
  });

  // The first round starts the agent and copies the files.
  const warm = rounds.slice(1);
  expect(warm.filter(({ sent, shown }) => !(sent >= 0 && shown >= 0))).toEqual([]);
  const figures = [
    withinTime(`${agent}: Return → stdin`, median(warm.map(({ sent }) => sent)), 20),
    withinTime(`${agent}: output → painted`, median(warm.map(({ shown }) => shown)), 50),
  ];
  console.log(figures.map(tableLine).join('\n'));
});
