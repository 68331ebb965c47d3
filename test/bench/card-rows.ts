// What cards cost: to open, to bring back at a launch, and to keep open.
import { setTimeout } from 'node:timers/promises';
import { againstFloor, duration, type Figure, inSeries, median, megabytes, withinTime } from './figures.ts';
import { idleProcessor, idleUse } from './idle.ts';
import { filledAt, paintedAt, timeFirstPaint } from './painted.ts';
import { LAST_WORDS, type Running, type Stage, withSettledApp } from './stage.ts';

export const CARDS = 6;
/** The debugger would slow the cards that are still on their way. */
const RESTORE_MS = 3000;
const MAX_CARD_BYTES = 15e6;

/** Each launch within `use` brings these cards back. */
async function withCardsLeftOpen<Result>(stage: Stage, ids: string[], use: () => Promise<Result>) {
  const leave = (open: string[]) =>
    stage.withApp(async ({ attach }) => {
      const places = open.map((id, at) => [id, { x: 4 + at * 180, y: 160, width: 446, height: 580 }]);
      await (await attach()).call('updateSettings', { openCards: Object.fromEntries(places) });
    });
  await leave(ids);
  try {
    return await use();
  } finally {
    await stage.withApp(async ({ attach }) => {
      const app = await attach();
      for (const id of ids) await (await app.card(id)).close();
    });
  }
}

/** Fails unless each shows its last message. */
async function everyCard({ attach }: Running, ids: string[]) {
  const app = await attach();
  const cards = await Promise.all(ids.map(app.card));
  for (const card of cards) await paintedAt(card, LAST_WORDS);
  return cards;
}

export function openCard(stage: Stage): Promise<Figure[]> {
  const { short, long } = stage.pickles;
  return withSettledApp(stage, async (app) => {
    const dock = await app.page('page=dock');
    const timeOpening = async (id: string) => {
      // The hidden card that will become this one.
      const card = await app.page(/page=card$/);
      await setTimeout(1000);
      const painted = paintedAt(card, LAST_WORDS);
      await setTimeout(100);
      // What a tile does when it is clicked.
      const clickedAt = await dock.evaluate(
        (input) => (void window.pickle.call('desk', 'toggleCard', input), Date.now()),
        { id },
      );
      const ms = (await painted) - clickedAt;
      await card.close();
      return ms;
    };
    const rounds = await inSeries(long.length, async (at) => [
      await timeOpening(short[at]!),
      await timeOpening(long[at]!),
    ]);
    return ['10', '10,000'].map((count, side) =>
      withinTime(`Click → card painted, ${count} messages`, median(rounds.map((round) => round[side]!)), 100),
    );
  });
}

export async function launchWithCards(stage: Stage): Promise<Figure[]> {
  const ids = stage.pickles.short.slice(0, CARDS);
  const timeLaunch = async (running: Running) => {
    await setTimeout(RESTORE_MS);
    const dock = await timeFirstPaint('page=dock')(running);
    const cards = await everyCard(running, ids);
    return { dock, cards: Math.max(...(await Promise.all(cards.map(filledAt)))) - running.startedAt };
  };
  const rounds = await withCardsLeftOpen(stage, ids, () =>
    inSeries(9, async () => ({
      empty: await stage.withEmptyApp(timeFirstPaint('index.html')),
      ...(await stage.withApp(timeLaunch)),
    })),
  );
  const usual = (time: 'empty' | 'dock' | 'cards') => median(rounds.map((round) => round[time]));
  const floor = { name: 'an empty window', ms: usual('empty') };
  const launch = againstFloor(`Launch with ${CARDS} cards → dock painted`, usual('dock'), floor, 1.8);
  return [{ ...launch, figure: `${launch.figure}; the last card at ${duration(usual('cards'))}` }];
}

export async function idleWithCards(stage: Stage): Promise<Figure[]> {
  const idleWith = (ids: string[]) =>
    withCardsLeftOpen(stage, ids, () =>
      stage.withApp(async (running) => {
        const used = await idleUse(running.pid);
        await everyCard(running, ids);
        return used;
      }),
    );
  const one = await idleWith(stage.pickles.short.slice(0, 1));
  const all = await idleWith(stage.pickles.short.slice(0, CARDS));
  const each = (all.bytes - one.bytes) / (CARDS - 1);
  return [
    idleProcessor(`Idle with ${CARDS} cards, processor`, all.percent, 0.5),
    {
      work: 'Memory for each further card',
      figure: megabytes(each),
      goal: megabytes(MAX_CARD_BYTES),
      share: each / MAX_CARD_BYTES,
    },
  ];
}
