// node test/bench/recall.ts HOME [OTHER_BUILD] [--tuning]: how many labelled facts of real sessions survive in a brief.
// The labels are model-labelled. They hold no text: a phrase is its number of words and the hash of those words.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { decode, encode } from 'gpt-tokenizer/encoding/cl100k_base';
import { appFile } from '../../native/app-files.ts';

const BUDGETS = [4_000, 12_000];
/** The sections whose every line claims to hold now. */
const PRESENT = /^(?:Standing instructions|Decisions|Current state|Error|Plan|Failing commands)/;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { tuning: { type: 'boolean' }, missed: { type: 'boolean' } },
});
const [home, otherBuild] = positionals;
if (!home) throw new Error('Usage: recall.ts HOME [OTHER_BUILD/dist/pickle.cjs] [--tuning] [--missed]');

/** A fact survives with any of its phrases. A `stale` label has two: a statement, and what overruled it. */
const labels = readFileSync(join(import.meta.dirname, 'recall-labels.tsv'), 'utf8')
  .trim()
  .split('\n')
  .slice(1)
  .map((line) => {
    const [half = '', session = '', kind = '', phrases = ''] = line.split('\t');
    return { half, session, kind, phrases: phrases.split(' ') };
  })
  .filter(({ half }) => !values.tuning || half === 'tuning');
type Label = (typeof labels)[number];

function holds(text: string, phrase = '') {
  const [length, hash] = phrase.split(':');
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.some((_, at) =>
    createHash('sha256')
      .update(words.slice(at, at + Number(length)).join(' '))
      .digest('hex')
      .startsWith(hash!),
  );
}

function misleads(text: string, { phrases: [statement, correction] }: Label) {
  if (!holds(text, statement)) return false;
  const present = text.split(/^## /m).filter((section) => PRESENT.test(section));
  return (
    !holds(text, correction) ||
    present.some((section) => holds(section, statement) && !holds(section, correction))
  );
}

const scratch = mkdtempSync(join(tmpdir(), 'pickle-recall-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));

function commandOf(build: string, name: string) {
  const env = {
    HOME: resolve(home!),
    PICKLE_HOME: join(scratch, name),
    TMPDIR: scratch,
    PATH: '/usr/bin:/bin',
  };
  return (...args: string[]) =>
    JSON.parse(
      execFileSync(process.execPath, [build, ...args, '--json'], {
        env,
        encoding: 'utf8',
        maxBuffer: Infinity,
      }),
    );
}

const ours = commandOf(appFile('dist', 'pickle.cjs'), 'ours');
const briefBy =
  (pickle: typeof ours) =>
  (session: string, budget: number): string =>
    pickle('handoff', session, '--stdout', '--tokens', String(budget)).text;
const ways: Record<string, ReturnType<typeof briefBy>> = {
  brief: briefBy(ours),
  ...(otherBuild && { 'other build': briefBy(commandOf(resolve(otherBuild), 'other')) }),
  'last tokens': (session, budget) => {
    const messages: { text: string }[] = ours('show', session).messages;
    return decode(
      encode(messages.map(({ text }) => text).join('\n\n'), { disallowedSpecial: new Set() }).slice(-budget),
    );
  },
};

const share = (results: { ok: boolean }[]) => {
  const kept = results.filter(({ ok }) => ok).length;
  return `${kept}/${results.length} ${((100 * kept) / results.length).toFixed(0)}%`;
};

const rows = [];
for (const budget of BUDGETS)
  for (const [way, textOf] of Object.entries(ways)) {
    const results = [...Map.groupBy(labels, ({ session }) => session)].flatMap(([session, own]) => {
      const text = textOf(session, budget);
      return own.map((label) => ({
        ...label,
        ok:
          label.kind === 'stale'
            ? !misleads(text, label)
            : label.phrases.some((phrase) => holds(text, phrase)),
      }));
    });
    for (const [half, own] of Map.groupBy(results, ({ half }) => half)) {
      const { stale = [], ...kinds } = Object.groupBy(own, ({ kind }) => kind);
      rows.push({
        budget,
        half,
        way,
        facts: share(own.filter(({ kind }) => kind !== 'stale')),
        ...Object.fromEntries(
          Object.entries(kinds).map(([kind, found]) => [kind, share(found!).split(' ')[0]]),
        ),
        misleading: `${stale.filter(({ ok }) => !ok).length}/${stale.length}`,
      });
    }
    if (values.missed && way === 'brief')
      for (const { session, kind, phrases, ok } of results)
        if (!ok) console.log(budget, session, kind, ...phrases);
  }
console.table(rows);
