// Chooses which entries a brief holds, and how fully.
import type { SectionId } from '../../api/model/handoff.ts';
import type { Entry, Layer } from './entry.ts';
import { tokensIn, tokensWithin } from './tokens.ts';

/** Brings a layer's entries up to a size, spending at most a share of the budget. */
type Pass = readonly [layer: Layer, maxChars: number, share: number];

const WHOLE = Infinity;
const MAX_MISSES = 4;

/** Gives each layer in turn what is left: an entry comes whole, or else at the largest size that fits. */
function filling(...layers: Layer[]): Pass[] {
  return layers.flatMap((layer) => [WHOLE, 24_000, 16_000, 8_000].map((size): Pass => [layer, size, 1]));
}

/** What comes later is cut first. Shares keep one long layer from starving those after it. */
const PASSES: readonly Pass[] = [
  // The work cannot go on without these.
  ['instructions', 0, 1],
  ['goal', 160, 1],
  ['pinned', 300, 0.5],
  ['state', 300, 0.3],
  ['error', 200, 0.15],
  ['pinned', WHOLE, 0.5],
  ['failures', 300, 0.25],
  ['goal', 700, 0.1],
  // The last two replies.
  ['state', 1_600, 0.25],
  ['previousReply', 300, 0.15],
  ['previousReply', 1_000, 0.1],
  ['plan', 1_200, 0.15],
  ['files', 0, 0.06],
  ['lastActions', 0, 0.06],
  ['discarded', 0, 0.1],
  ['summary', 1_200, 0.1],
  // All that the person typed.
  ['decisions', 700, 0.2],
  ['constraints', 300, 1],
  ['decisions', 700, 1],
  ['constraints', 800, 1],
  ['questions', 0, 0.15],
  ['state', 4_000, 0.2],
  ['goal', 2_500, 0.15],
  ['plan', 4_000, 0.25],
  ['constraints', 2_500, 0.2],
  ['previousReply', 2_500, 0.1],
  ['files', 0, 0.1],
  ['project', 400, 0.05],
  // Each earlier reply, in short and then with the rest of the long messages.
  ['recent', 500, 1],
  ['history', 500, 0.3],
  ['goal', 8_000, 0.5],
  ['plan', 8_000, 0.5],
  ['constraints', 20_000, 0.3],
  ['decisions', WHOLE, 0.2],
  ['plan', WHOLE, 0.5],
  ['summary', 6_000, 0.3],
  ['state', WHOLE, 0.3],
  ['goal', WHOLE, 0.5],
  ['pinned', WHOLE, 1],
  ['files', 0, 1],
  ['error', WHOLE, 0.1],
  ['failures', WHOLE, 0.1],
  ['overview', 0, 1],
  ['recent', 1_500, 0.3],
  ['history', 500, 1],
  ['questions', 0, 0.15],
  ['tools', 0, 0.05],
  ['memory', 2_000, 0.1],
  ['history', 1_500, 0.3],
  ...filling('state', 'goal', 'plan', 'decisions'),
  // What the reader can also find in the project.
  ['files', 600, 0.15],
  ['previousReply', WHOLE, 0.2],
  ['recent', WHOLE, 0.3],
  ['notes', 1_000, 0.15],
  ['project', 2_000, 0.1],
  ...filling('constraints', 'previousReply', 'recent'),
  ...(
    [
      'error',
      'summary',
      'failures',
      'discarded',
      'history',
      'lastActions',
      'tools',
      'notes',
      'memory',
      'files',
      'project',
    ] as const
  ).map((layer): Pass => [layer, WHOLE, 1]),
];

export interface Choice {
  section: SectionId;
  entry: Entry;
  maxChars: number;
  text: string;
  tokens: number;
  /** How many of them it added to the brief. */
  cost: number;
}

export interface Offer {
  heading: string;
  entries: Entry[];
}

/** In the order made. A later choice for an entry replaces an earlier one, so dropping the last ones shrinks a brief. */
export function choose(offers: Map<SectionId, Offer>, budget: number): Choice[] {
  const layers = Map.groupBy(
    [...offers].flatMap(([section, { heading, entries }]) =>
      entries.map((entry) => ({ section, heading, entry })),
    ),
    ({ section, entry }) => entry.layer ?? section,
  );
  const choices: Choice[] = [];
  const held = new Map<Entry, Choice>();
  const opened = new Set<SectionId>();
  let left = budget;
  for (const [layer, maxChars, share] of PASSES) {
    let allowance = Math.min(left, share * budget);
    let misses = 0;
    for (const { section, heading, entry } of layers.get(layer) ?? []) {
      const before = held.get(entry);
      if (before && before.maxChars >= Math.min(maxChars, entry.fullSize)) continue;
      if (allowance <= 0 || misses === MAX_MISSES) break;
      const text = entry.write(maxChars);
      const room = allowance + (before?.tokens ?? 0) - (opened.has(section) ? 0 : tokensIn(heading) + 1);
      const tokens = text === before?.text ? before.tokens : tokensWithin(`${text}\n`, room);
      if (tokens === null) {
        misses++;
        continue;
      }
      const cost = allowance - (room - tokens);
      const choice = { section, entry, maxChars, text, tokens, cost };
      choices.push(choice);
      held.set(entry, choice);
      opened.add(section);
      left -= cost;
      allowance -= cost;
    }
  }
  return choices;
}
