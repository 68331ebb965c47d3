import { type Phrase, phrase } from '../language.ts';
import type { Answer, Question } from './pickle.ts';

/** Gives the `form` of each of `count` questions. A lone question is none. */
export function formOf(count: number, { isRecorded = true } = {}): (position: number) => Question['form'] {
  const id = crypto.randomUUID();
  return (position) => (count > 1 ? { id, isLast: position === count - 1, isRecorded } : undefined);
}

export function takesYesOrNo({ kind }: Question): boolean {
  return kind === 'confirm' || kind === 'permission' || kind === 'plan';
}

/** Why an answer does not fit its question, or null. Words that are no option must never pass for an approval. */
export function obstacleToAnswer(question: Question, { value }: Answer): Phrase | null {
  const { kind, options = [], multiple = false, takesText = false, number } = question;
  if (number && typeof value === 'string' && !(number.optional && value === '')) {
    if (number.whole && !/^\s*-?\d+\s*$/.test(value)) return phrase('The answer must be a whole number.');
    if (!/^\s*-?\d+(\.\d+)?\s*$/.test(value)) return phrase('The answer must be a number.');
  }
  const fits = (one: string | boolean): boolean =>
    typeof one === 'boolean'
      ? takesYesOrNo(question)
      : options.includes(one) || takesText || kind === 'input' || kind === 'editor';
  const isFit =
    value === null ||
    (Array.isArray(value) ? multiple && value.length > 0 && value.every(fits) : fits(value));
  const choices = [...(takesYesOrNo(question) ? ['yes', 'no'] : []), ...options].join(', ');
  return isFit ? null : phrase('The answer must be one of: {{choices}}.', { choices });
}

/** What the person typed, which is kept until the agent is known to have it. */
export function wordsIn(
  { value, reason }: Answer,
  { takesText, form, secret, options = [] }: Question,
): string | undefined {
  const own = [value].flat().find((one) => typeof one === 'string' && !options.includes(one));
  return (reason ?? ((takesText || form) && !secret && typeof own === 'string' ? own : undefined))?.trim();
}
