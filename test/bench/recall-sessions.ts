// Sessions of 200 turns, with facts planted among work and chatter that resemble them.
import type { Row } from '../../electron/api/model/session.ts';
import { CWD } from '../handoff/states.ts';
import type { Facts } from './recall-facts.ts';

const TURNS = 200;
const CONSTRAINTS = 5;
const DECISIONS = 3;

export type Kind = 'goal' | 'constraint' | 'decision' | 'file' | 'failure';

const THINGS =
  'cart invoice coupon address profile search banner upload webhook refund basket catalog review wishlist shipping receipt sidebar inventory supplier voucher'.split(
    ' ',
  );
const PARTS = 'form handler list model view parser helper filter dialog table client route'.split(' ');
const TRAITS =
  'spacing label sorting padding tooltip placeholder validation pagination heading spinner caption totals focus colour icon wording'.split(
    ' ',
  );

// Several use the words of a rule or a decision without being one.
const REQUESTS = [
  'Now fix the TRAIT in the THING PART.',
  'The THING PART has the wrong TRAIT, can you look? I noticed it while clicking through the THING pages this morning.',
  'ok, next: TRAIT for the THING PART',
  "I don't see the TRAIT on the THING PART yet.",
  'Why does the THING PART always reset its TRAIT?',
  'The TRAIT should be a bit clearer in the THING PART.',
  'Good. Add a test for the TRAIT of the THING PART, then show me the diff.',
  'The THING PART never shows its TRAIT when I reload. It only happens on the second visit.',
  'Thanks, keep going with the THING PART.',
  "No, I meant the other THING PART. Its TRAIT still doesn't match the mockup that I described earlier.",
  'Make sure the TRAIT of the THING PART works now.',
  'Rename the TRAIT option in the THING PART and update its callers.',
];
const REPLIES = [
  'I updated the TRAIT in the THING PART and the unit tests pass.',
  'The TRAIT was off because the THING PART read a stale value. That is fixed.',
  "I'll use the existing THING PART to check the TRAIT.",
  'Done. The THING PART now handles TRAIT the same way as the THING PART does.',
  'I looked at the THING PART. Its TRAIT comes from the shared PART, so I changed it there.',
  'The THING PART returned the old TRAIT instead of the new one. I corrected the lookup.',
  'Let me know if you want the TRAIT changed in the THING PART as well.',
];

export function plantedSession(facts: Facts, seed: number) {
  let state = seed * 7919 + 17;
  const below = (limit: number) => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * limit);
  const pick = <Item>(items: Item[]) => items[below(items.length)]!;
  const fill = (template: string) =>
    template.replace(/THING|PART|TRAIT/g, (slot) =>
      pick(slot === 'THING' ? THINGS : slot === 'PART' ? PARTS : TRAITS),
    );
  const inTurn = <Item>(items: Item[], count: number) =>
    Array.from({ length: count }, (_, at) => items[(seed * count + at) % items.length]!);

  const planted: { kind: Kind; words: string }[] = [];
  const plant = (kind: Kind, text: string) => {
    planted.push({ kind, words: /\[\[(.*)\]\]/.exec(text)![1]! });
    return text.replace(/\[\[|\]\]/g, '');
  };
  const scatter = (texts: string[]) => new Map(texts.map((text, at) => [20 + at * 28 + below(28), text]));
  const constraints = scatter(inTurn(facts.constraints, CONSTRAINTS));
  const decisions = scatter(inTurn(facts.decisions, DECISIONS));
  const [failingCommand, cause] = inTurn(facts.failures, 1)[0]!;
  const failingTurn = 150 + below(45);
  const files = Array.from({ length: 30 }, () => fill('src/THING/PART-TRAIT.ts'));
  const edited = new Set<string>();

  const rows: Row[] = [];
  const add = (row: object) => rows.push({ id: `row-${rows.length}`, at: null, ...row } as Row);
  const run = (command: string, outcome: string, output: string) =>
    add({ kind: 'action', action: 'command', tool: 'bash', command, outcome, output });
  const log = (lines: number) =>
    Array.from({ length: lines }, () => fill('  ran THING PART TRAIT')).join('\n');
  const chatter = () => fill(`${pick(REPLIES)} ${pick(REPLIES)}`);

  for (let turn = 1; turn <= TURNS; turn++) {
    const constraint = constraints.get(turn);
    const decision = decisions.get(turn);
    const request = fill(pick(REQUESTS));
    if (turn === 1) add({ kind: 'user', text: plant('goal', inTurn(facts.goals, 1)[0]!) });
    else if (constraint)
      add({ kind: 'user', text: pick(['', `${request}\n`]) + plant('constraint', constraint) });
    else add({ kind: 'user', text: request });

    // Early files are not touched again, as in real work.
    const file = files[Math.min(files.length - 1, Math.floor((turn / TURNS) * files.length) + below(2))]!;
    const path = `${CWD}/${file}`;
    edited.add(file);
    add({ kind: 'action', action: 'read', tool: 'read', outcome: 'ok', path, output: log(20) });
    const diff = fill('-const TRAIT = THING.PART;\n+const TRAIT = THING.PART ?? defaults.TRAIT;');
    add({ kind: 'action', action: 'edit', tool: 'edit', outcome: 'ok', path, diff });
    if (below(8) === 0)
      run('npm test', 'failed', `${log(10)}\n${fill('AssertionError: THING TRAIT differs')}`);
    if (below(25) === 0) run(fill('grep -rn THINGTRAIT src'), 'failed', '');
    run('npm test', 'ok', log(12));
    if (turn === failingTurn)
      run(failingCommand, 'failed', `${log(60)}\n${plant('failure', cause)}\n${log(40)}`);
    add({
      kind: 'assistant',
      text: decision ? `${chatter()} ${plant('decision', decision)} ${chatter()}` : chatter(),
    });
  }
  for (const words of edited) planted.push({ kind: 'file', words });
  return { rows, planted };
}
