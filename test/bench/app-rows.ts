// The rows that run the app. Each has a launch of its own.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { CARDS, launchWithCards, idleWithCards, openCard } from './card-rows.ts';
import { againstFloor, type Figure, inSeries, median, megabytes, percentile, withinTime } from './figures.ts';
import { claudeCode } from './formats.ts';
import { startSession } from './history.ts';
import { idleProcessor, idleUse, SETTLE_MS } from './idle.ts';
import { paintedAt, timeFirstPaint } from './painted.ts';
import { memoryBytes } from './process-tree.ts';
import {
  type Attached,
  LAST_WORDS,
  type Stage,
  until,
  withCard,
  withCards,
  withSettledApp,
} from './stage.ts';

const STREAMS = 8;
const TYPED = 'the quick brown fox jumps over the lazy dog '.repeat(4).trim();

async function launch(stage: Stage): Promise<Figure[]> {
  const rounds = await inSeries(9, async () => ({
    empty: await stage.withEmptyApp(timeFirstPaint('index.html')),
    ours: await stage.withApp(timeFirstPaint('page=dock')),
  }));
  const empty = median(rounds.map((round) => round.empty));
  const floor = { name: 'an empty window', ms: empty };
  return [againstFloor('Launch → dock painted', median(rounds.map((round) => round.ours)), floor, 1.5)];
}

async function idle(stage: Stage): Promise<Figure[]> {
  const empty = await stage.withEmptyApp(async ({ pid }) => (await setTimeout(SETTLE_MS), memoryBytes(pid)));
  const { percent, bytes } = await stage.withApp(async ({ pid, attach }) => {
    const used = await idleUse(pid);
    const dock = await (await attach()).page('page=dock');
    assert.equal(await dock.locator('.tiles .tile').count(), 20, 'the dock does not hold 20 Pickles');
    return used;
  });
  return [
    idleProcessor('Idle with 20 Pickles, processor', percent, 0.3),
    {
      work: 'Idle with 20 Pickles, memory',
      figure: megabytes(bytes),
      ratio: `${(bytes / empty).toFixed(2)} × an empty app (${megabytes(empty)})`,
      goal: '1.5 ×',
      share: bytes / empty / 1.5,
    },
  ];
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
    const { id, updatedAt } = await app.call('keepSession', { id: session.id });
    const isIndexed = async () => (await app.call('summary', { id })).updatedAt !== updatedAt;
    const samples = await withCard(app, id, async (card) => {
      await paintedAt(card, LAST_WORDS);
      return inSeries(40, async (round) => {
        const text = `Appended line ${round}.`;
        const painted = paintedAt(card, text);
        await setTimeout(50 + words.below(150));
        const writtenAt = Date.now();
        session.append(session.format.prompt(text));
        const ms = (await painted) - writtenAt;
        // The first line after a long rest makes the index read the whole file again.
        if (round === 0) await until('the index', isIndexed);
        return ms;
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
    return withCards(app, ids.slice(0, CARDS), async (card) => {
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
        `Typing while ${STREAMS} Pickles stream into ${CARDS} cards, longest frame`,
        Math.max(...gaps),
        50,
      );
      return [{ ...figure, ratio: `${gaps.filter((gap) => gap > 50).length} of ${gaps.length} frames over` }];
    });
  });
}

/** Those that leave the dock as they found it come first. */
export const APP_ROWS = {
  launch,
  'launch-cards': launchWithCards,
  idle,
  'idle-cards': idleWithCards,
  card: openCard,
  shortcut,
  append,
  typing,
};
