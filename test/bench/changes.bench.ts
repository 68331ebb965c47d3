// PICKLE_BENCH=1 npm test -- changes.bench --reporter=verbose: the live count, and the Changes window on large diffs.
import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { repositoryIn } from '../changes/repository.ts';
import { type App, appWithCard, useDesktop } from '../support/app.ts';
import { duration, inSeries, median, percentile, tableLine, withinTime } from './figures.ts';

const REPOSITORY_FILES = 20_000;
const ROUNDS = Number(process.env.PICKLE_BENCH_ROUNDS ?? 5);
const OPEN_MS = 300;
/** The person reads or types in the card for this long first. */
const BEFORE_MS = 2000;
const KEY_MS = 200;
/** `hoverMs` is from the pointer reaching the count to the click. */
const APPROACHES = {
  'by key, after reading': { isTyping: false, hoverMs: 0 },
  'by pointer': { isTyping: true, hoverMs: 400 },
  'by key, straight from typing': { isTyping: true, hoverMs: 0 },
};
type Approach = (typeof APPROACHES)['by pointer'];
const SCROLLED_FRAMES = 300;
const PIXELS_PER_FRAME = 50;
const FRAME_MS = 1000 / 60;

/** Every other pair of lines changes by one word, so a file's diff has half as many lines again as the file. */
const SHAPES = {
  '500 files, 50,000 lines': { files: 500, lines: 68 },
  '1 file, 50,000 lines': { files: 1, lines: 33_336 },
};

const desktop = useDesktop();

const code = (lines: number, file: number) =>
  Array.from({ length: lines }, (_, at) =>
    at % 4 < 2
      ? `  const total${at} = before(order.items[${file}], "line ${at}") * rate; // in cents\n`
      : `  if (total${at - 2} > limit) throw new RangeError('Order ${file} is too large');\n`,
  ).join('');

async function timed(work: () => unknown) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** Until the window is shown and a frame with lines in it has been drawn. */
async function openOnce(app: App, card: Page, id: string, { isTyping, hoverMs }: Approach) {
  const shown = app.electron.evaluate(
    ({ app: electron, BrowserWindow }) =>
      new Promise<number>((resolve) => {
        const watch = (window: Electron.BrowserWindow) =>
          window.once('show', async () => {
            await window.webContents.executeJavaScript(`(async () => {
              do await new Promise(requestAnimationFrame); while (!document.querySelector('.diff-line'));
              await new Promise((done) => setTimeout(done));
            })()`);
            resolve(Date.now());
          });
        // It may have been loaded already.
        for (const window of BrowserWindow.getAllWindows()) if (!window.isVisible()) watch(window);
        electron.once('browser-window-created', (_event, window) => watch(window));
      }),
  );
  for (let waited = 0; waited < BEFORE_MS; waited += KEY_MS) {
    if (isTyping || waited === 0) await card.keyboard.press('Shift');
    await setTimeout(KEY_MS);
  }
  const clickedAt = await card.evaluate(
    async (asked) => {
      if (asked.hoverMs > 0) void window.pickle.call('desk', 'expectChanges', asked);
      await new Promise((done) => window.setTimeout(done, asked.hoverMs));
      void window.pickle.call('desk', 'openChanges', asked);
      return Date.now();
    },
    { id, hoverMs },
  );
  return { ms: (await shown) - clickedAt, page: await app.window('changes') };
}

function frameTimes(page: Page) {
  return page.evaluate(
    async ([frames, pixels]) => {
      const pane = document.querySelector('.diff-pane')!;
      const times: number[] = [];
      let last = await new Promise(requestAnimationFrame);
      while (times.length < frames) {
        pane.scrollBy(0, pixels);
        const now = await new Promise(requestAnimationFrame);
        times.push(now - last);
        last = now;
      }
      return times;
    },
    [SCROLLED_FRAMES, PIXELS_PER_FRAME],
  );
}

it.for(Object.entries(SHAPES))('%s', { timeout: 600_000 }, async ([shape, { files, lines }]) => {
  const { world, app, card } = await appWithCard(desktop);
  const { id } = card;
  const tree = Array.from({ length: REPOSITORY_FILES }, (_, at) =>
    at < files
      ? [`src/part${at % 20}/file${at}.ts`, code(lines, at)]
      : [`lib/part${at % 400}/file${at}.ts`, `${at}\n`],
  );
  world.write('.config/git/config', '[gc]\nauto = 0\n');
  const { edit } = repositoryIn(world, Object.fromEntries(tree));
  await card.say('Rename it\nRUN sh -c "sed -i s/before/after/ src/*/*.ts"');
  const count = card.page.getByTitle('Review changes');
  await expect.poll(() => count.innerText()).toContain(`+${(files * lines) / 2} `);

  const status = () => execFileSync('git', ['status', '--short'], { cwd: world.project, env: world.env });
  const floor = median(await inSeries(ROUNDS, () => timed(status)));
  const counts = await inSeries(ROUNDS, async (round) => {
    edit('src/part0/file0.ts', 'const', 'let');
    return timed(() => app.call('changeCount', { id })).finally(() => setTimeout(round ? 500 : 1000));
  });
  const rows = [
    `| Live count after a save, ${shape} | ${duration(median(counts))} | git status: ${duration(floor)} |`,
  ];

  for (const [way, approach] of Object.entries(APPROACHES)) {
    const opens = await inSeries(ROUNDS, async () => {
      const { ms, page } = await openOnce(app, card.page, id, approach);
      await page.close();
      return ms;
    });
    rows.push(tableLine(withinTime(`Open ${way}, ${shape}`, median(opens), OPEN_MS)));
  }

  const { page } = await openOnce(app, card.page, id, APPROACHES['by pointer']);
  await setTimeout(1000);
  const frames = await frameTimes(page);
  const dropped = frames.filter((ms) => ms > 1.5 * FRAME_MS).length;
  rows.push(
    `| Scroll, ${shape} | ${dropped} of ${frames.length} frames late | slowest: ${duration(percentile(frames, 1))} |`,
  );
  await app.photograph(`changes-${files}`);
  console.log(rows.join('\n'));
});
