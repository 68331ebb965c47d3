// The rows that run the app. Each has a launch of its own.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { againstFloor, type Figure, inSeries, median, megabytes, percentile, withinTime } from './figures.ts';
import { claudeCode } from './formats.ts';
import { startSession } from './history.ts';
import { paintedAt } from './painted.ts';
import { memoryBytes, processorMs } from './process-tree.ts';
import { type Attached, LAST_WORDS, type Running, type Stage, until } from './stage.ts';

/** V8 tidies up after a launch for about 40 s. */
const SETTLE_MS = 50_000;

const IDLE_MS = 60_000;
const STREAMS = 8;
const TYPED = 'the quick brown fox jumps over the lazy dog '.repeat(4).trim();

async function withCard<Result>(app: Attached, id: string, use: (card: Page) => Promise<Result>) {
  await app.call('open', { id });
  const card = await app.page(`page=card&id=${encodeURIComponent(id)}`);
  try {
    return await use(card);
  } finally {
    // Or the next launch would open it again.
    await card.close();
  }
}

/** Once the work that follows a launch is over. */
function withSettledApp<Result>(stage: Stage, use: (app: Attached) => Promise<Result>) {
  return stage.withApp(async (running) => {
    const app = await running.attach();
    await app.call('sessions', {});
    await (await app.page('page=quick')).locator('textarea').waitFor({ state: 'attached' });
    await setTimeout(2000);
    return use(app);
  });
}

async function launch(stage: Stage): Promise<Figure[]> {
  const timePaint = (urlPart: string) => async (running: Running) => {
    const page = await (await running.attach()).page(urlPart);
    const painted = await until('the first paint', () =>
      page.evaluate(
        () =>
          performance
            .getEntriesByName('first-contentful-paint')
            .map(({ startTime }) => performance.timeOrigin + startTime)[0],
      ),
    );
    return painted - running.startedAt;
  };
  const rounds = await inSeries(9, async () => ({
    empty: await stage.withEmptyApp(timePaint('index.html')),
    ours: await stage.withApp(timePaint('page=dock')),
  }));
  const empty = median(rounds.map((round) => round.empty));
  const floor = { name: 'an empty window', ms: empty };
  return [againstFloor('Launch → dock painted', median(rounds.map((round) => round.ours)), floor, 1.5)];
}

async function idle(stage: Stage): Promise<Figure[]> {
  const empty = await stage.withEmptyApp(async ({ pid }) => (await setTimeout(SETTLE_MS), memoryBytes(pid)));
  const { percent, bytes } = await stage.withApp(async ({ pid, attach }) => {
    await setTimeout(SETTLE_MS);
    const before = processorMs(pid);
    await setTimeout(IDLE_MS);
    const used = { percent: ((processorMs(pid) - before) / IDLE_MS) * 100, bytes: memoryBytes(pid) };
    const dock = await (await attach()).page('page=dock');
    assert.equal(await dock.locator('.tiles .tile').count(), 20, 'the dock does not hold 20 Pickles');
    return used;
  });
  return [
    {
      work: 'Idle with 20 Pickles, processor',
      figure: `${percent.toFixed(2)}% of a core`,
      goal: '0.5%',
      share: percent / 0.5,
    },
    {
      work: 'Idle with 20 Pickles, memory',
      figure: megabytes(bytes),
      ratio: `${(bytes / empty).toFixed(2)} × an empty app (${megabytes(empty)})`,
      goal: '1.5 ×',
      share: bytes / empty / 1.5,
    },
  ];
}

function openCard(stage: Stage): Promise<Figure[]> {
  const { short, long } = stage.pickles;
  return withSettledApp(stage, async (app) => {
    const timeOpening = async (id: string) => {
      await setTimeout(300);
      const startedAt = Date.now();
      return (await withCard(app, id, (card) => paintedAt(card, LAST_WORDS))) - startedAt;
    };
    const rounds = await inSeries(long.length, async (at) => [
      await timeOpening(short[at]!),
      await timeOpening(long[at]!),
    ]);
    const [few, many] = [0, 1].map((side) => median(rounds.map((round) => round[side]!)));
    const floor = { name: '10 messages', ms: few! };
    return [againstFloor('Opening a 10,000-message card', many!, floor, 2)];
  });
}

function shortcut(stage: Stage): Promise<Figure[]> {
  const { xdotool } = stage.desktop;
  return withSettledApp(stage, async (app) => {
    const page = await app.page('page=quick');
    const samples = await inSeries(11, async () => {
      const input = await page.evaluateHandle(() => {
        const first = { at: 0 };
        document.addEventListener('input', () => (first.at = Date.now()), { once: true });
        return first;
      });
      // `date` runs just before the second tap, and a key follows every 5 ms.
      const keys =
        'key ctrl sleep 0.04 exec --sync --args 2 date +%s%3N key --delay 0 ctrl key --delay 0 --repeat 100 --repeat-delay 5 x';
      const tappedAt = Number(await xdotool(...keys.split(' ')));
      const typedAt = await until(
        'a key to arrive',
        async () => (await xdotool('key', 'x'), input.evaluate(({ at }) => at)),
      );
      await xdotool('key', 'ctrl+a', 'BackSpace', 'Escape', 'sleep', 0.5);
      return typedAt - tappedAt;
    });
    return [withinTime('Shortcut → Quick Input takes keys', median(samples), 100)];
  });
}

async function append(stage: Stage): Promise<Figure[]> {
  const { lab, words } = stage;
  const sessions = [1e6, 200e6].map((bytes) => {
    const session = startSession(lab.home, claudeCode, words, lab.project, Date.now() - 7 * 86_400_000);
    const size = session.fill(bytes);
    session.append([...session.format.prompt('Anything else?'), ...session.format.reply(LAST_WORDS)]);
    return { ...session, bytes: size };
  });
  const measure = async (app: Attached, session: (typeof sessions)[number]) => {
    const { id } = await app.call('keepSession', { id: session.id });
    const samples = await withCard(app, id, async (card) => {
      await paintedAt(card, LAST_WORDS);
      return inSeries(40, async (round) => {
        const text = `Appended line ${round}.`;
        const painted = paintedAt(card, text);
        await setTimeout(50 + words.below(150));
        const writtenAt = Date.now();
        session.append(session.format.prompt(text));
        return (await painted) - writtenAt;
      });
    });
    await app.call('archive', { id });
    return withinTime(
      `Line appended → painted, ${megabytes(session.bytes)} file, p95`,
      percentile(samples, 0.95),
      100,
    );
  };
  try {
    return await withSettledApp(stage, (app) =>
      inSeries(sessions.length, (at) => measure(app, sessions[at]!)),
    );
  } finally {
    for (const { file } of sessions) rmSync(file);
  }
}

function typing(stage: Stage): Promise<Figure[]> {
  const { desktop, model, pickles } = stage;
  return withSettledApp(stage, async (app) => {
    const ids = pickles.short.slice(-STREAMS);
    await Promise.all(ids.map((id) => app.call('send', { id, text: 'Keep talking.' })));
    await until(`${STREAMS} streams`, () => model.streams() === STREAMS);
    return withCard(app, ids[0]!, async (card) => {
      const composer = card.locator('.composer textarea');
      await composer.focus();
      await setTimeout(2000);
      const shownBefore = await card.locator('.conversation').innerText();
      const frames = await card.evaluateHandle(() => {
        const times: number[] = [];
        const note = () => (times.push(performance.now()), requestAnimationFrame(note));
        requestAnimationFrame(note);
        return times;
      });
      await desktop.xdotool('type', '--delay', 100, TYPED);
      const times = await frames.jsonValue();
      await until('every key', async () => (await composer.inputValue()) === TYPED);
      assert.equal(model.streams(), STREAMS, 'a Pickle stopped streaming');
      assert.notEqual(await card.locator('.conversation').innerText(), shownBefore, 'the card stood still');
      const gaps = times.slice(1).map((time, at) => time - times[at]!);
      const figure = withinTime(
        `Typing while ${STREAMS} Pickles stream, longest frame`,
        Math.max(...gaps),
        50,
      );
      return [{ ...figure, ratio: `${gaps.filter((gap) => gap > 50).length} of ${gaps.length} frames over` }];
    });
  });
}

/** Those that leave the dock as they found it come first. */
export const APP_ROWS = { launch, idle, card: openCard, shortcut, append, typing };
