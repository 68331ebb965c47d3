// Chooses which entries a brief holds, and how fully.
import type { SectionId } from '../../api/model/handoff.ts';
import type { Entry } from './entries.ts';
import { tokensIn } from './tokens.ts';

/** Brings a section's entries up to a form, spending at most a share of the budget. */
type Pass = readonly [section: SectionId, form: number, share: number];

const FULLEST = Infinity;
const MAX_MISSES = 4;

/** What comes later is cut first. Shares keep one long section from starving the others of its layer. */
const PASSES: readonly Pass[] = [
  // The work cannot go on without these.
  ['instructions', 0, 1],
  ['goal', 0, 1],
  ['goal', 1, 0.15],
  ['constraints', 0, 0.2],
  ['state', 0, 0.2],
  ['error', 0, 0.15],
  ['failures', 0, 0.15],
  ['decisions', 0, 0.12],
  ['files', 0, 0.3],
  ['plan', 0, 0.1],
  ['discarded', 0, 0.1],
  ['summary', 0, 0.2],
  // The rest of them.
  ['state', 0, 0.5],
  ['files', 0, 1],
  ['state', 1, 0.15],
  ['goal', 2, 0.25],
  ['constraints', 0, 0.25],
  ['decisions', FULLEST, 0.1],
  ['plan', 0, 1],
  ['error', FULLEST, 0.1],
  ['failures', FULLEST, 0.1],
  ['summary', 1, 0.2],
  ['summary', 2, 0.25],
  ['files', 1, 0.25],
  // Background.
  ['project', 0, 0.15],
  ['tools', 0, 0.08],
  ['overview', 0, 1],
  ['recent', 0, 0.25],
  ['goal', FULLEST, 0.25],
  ['state', FULLEST, 0.15],
  ['summary', FULLEST, 0.25],
  ['files', FULLEST, 0.2],
  ['project', 1, 0.1],
  ['recent', 0, 1],
  ['recent', 1, 0.2],
  ...(['constraints', 'decisions', 'failures', 'discarded', 'tools'] as const).map((id): Pass => [
    id,
    FULLEST,
    1,
  ]),
  ['history', 0, 0.3],
  ...(['files', 'project', 'recent', 'history'] as const).map((id): Pass => [id, FULLEST, 1]),
];

export interface Choice {
  section: SectionId;
  entry: Entry;
  form: number;
  text: string;
  tokens: number;
}

export interface Offer {
  heading: string;
  entries: Entry[];
}

/** In the order made. A later choice for an entry replaces an earlier one, so dropping the last ones shrinks a brief. */
export function choose(offers: Map<SectionId, Offer>, budget: number): Choice[] {
  const choices: Choice[] = [];
  const held = new Map<Entry, Choice>();
  const opened = new Set<SectionId>();
  let left = budget;
  for (const [section, wanted, share] of PASSES) {
    const { heading = '', entries = [] } = offers.get(section) ?? {};
    let allowance = Math.min(left, share * budget);
    let misses = 0;
    for (const entry of entries) {
      const form = Math.min(wanted, entry.forms.length - 1);
      const before = held.get(entry);
      if (before && before.form >= form) continue;
      if (allowance <= 0 || misses === MAX_MISSES) break;
      const text = entry.forms[form]?.() ?? '';
      const choice = { section, entry, form, text, tokens: tokensIn(`${text}\n`) };
      const cost = choice.tokens - (before?.tokens ?? 0) + (opened.has(section) ? 0 : tokensIn(heading) + 1);
      if (cost > allowance) {
        misses++;
        continue;
      }
      choices.push(choice);
      held.set(entry, choice);
      opened.add(section);
      allowance -= cost;
      left -= cost;
    }
  }
  return choices;
}
