import { type Phrase, phrase } from '../language.ts';
import type { Answer, Question } from './pickle.ts';

export function takesYesOrNo({ kind }: Question): boolean {
  return kind === 'confirm' || kind === 'permission' || kind === 'plan';
}

/** Why an answer does not fit its question, or null. Words that are no option must never pass for an approval. */
export function obstacleToAnswer(question: Question, { value }: Answer): Phrase | null {
  const { kind, options = [], multiple = false, takesText = false } = question;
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

/** What the person typed, which the agent's file should come to hold. It will not if a later question is cancelled. */
export function wordsIn(
  { value, reason }: Answer,
  { takesText, secret, options = [] }: Question,
): string | undefined {
  const own = [value].flat().find((one) => typeof one === 'string' && !options.includes(one));
  return (reason ?? (takesText && !secret && typeof own === 'string' ? own : undefined))?.trim();
}
