// Prints how many planted facts a brief of 4,000 tokens holds, beside the last 4,000 tokens of the session.
import { decode, encode } from 'gpt-tokenizer/encoding/cl100k_base';
import type { Row } from '../../electron/api/model/session.ts';
import { briefOf, stateOf } from '../handoff/states.ts';
import { HELD_OUT, TUNING } from './recall-facts.ts';
import { plantedSession } from './recall-sessions.ts';

const BUDGET = 4_000;
const SESSIONS = 20;

function tailOf(rows: Row[]) {
  const texts = rows.map((row) =>
    row.kind === 'action' ? [row.command, row.path, row.diff, row.output] : 'text' in row ? [row.text] : [],
  );
  return decode(encode(texts.flat().filter(Boolean).join('\n')).slice(-BUDGET));
}

for (const [name, facts] of Object.entries({ Tuning: TUNING, 'Held out': HELD_OUT })) {
  if (facts === HELD_OUT && process.argv.includes('--tuning')) continue;
  const results: { kind: string; words: string; brief: boolean; tail: boolean }[] = [];
  for (let seed = 0; seed < SESSIONS; seed++) {
    const { rows, planted } = plantedSession(facts, seed);
    const [{ text }, tail] = [await briefOf(stateOf(rows), { tokens: BUDGET }), tailOf(rows)];
    results.push(
      ...planted.map((fact) => ({
        ...fact,
        brief: text.includes(fact.words),
        tail: tail.includes(fact.words),
      })),
    );
  }
  const kinds = {
    ...Object.groupBy(results, ({ kind }) => kind),
    'all but files': results.filter(({ kind }) => kind !== 'file'),
    all: results,
  };
  console.log(name);
  console.table(
    Object.entries(kinds).map(([kind, found = []]) => {
      const share = (way: 'brief' | 'tail') =>
        `${((100 * found.filter((one) => one[way]).length) / found.length).toFixed(1)}%`;
      return { kind, planted: found.length, brief: share('brief'), 'last 4,000': share('tail') };
    }),
  );
  console.log('Missed:', [...new Set(results.filter(({ brief }) => !brief).map(({ words }) => words))]);
}
