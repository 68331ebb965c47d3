import { Refusal } from '../../../electron/api/language.ts';
import type { Mode } from '../../../electron/api/model/pickle.ts';

const MAX_LISTED = 6;

function listed(choices: readonly Mode[]): string {
  const ids = choices.slice(0, MAX_LISTED).map(({ id }) => id);
  return [...ids, ...(choices.length > MAX_LISTED ? ['…'] : [])].join(', ');
}

/** By its id, which may begin with a provider, or its name, or else by a part that only one has. Never a guess. */
export function choiceNamed<Choice extends Mode>(words: string, choices: readonly Choice[]): Choice {
  const wanted = words.toLowerCase();
  const having = (fits: (name: string) => boolean): Choice[] =>
    choices.filter(({ id, name }) =>
      [id, id.replace(/^[^/]*\//, ''), name].some((one) => fits(one.toLowerCase())),
    );
  const exact = having((name) => name === wanted);
  const found = exact.length > 0 ? exact : having((name) => name.includes(wanted));
  const [only, another] = found;
  if (only && !another) return only;
  throw only
    ? new Refusal('“{{words}}” fits several: {{choices}}', { words, choices: listed(found) })
    : new Refusal('“{{words}}” is none of these: {{choices}}', { words, choices: listed(choices) });
}
