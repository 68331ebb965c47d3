// cl100k loads in a third of o200k's time, and its counts are rarely lower, which is the safe side for a budget.
import { countTokens, isWithinTokenLimit } from 'gpt-tokenizer/encoding/cl100k_base';

const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export function tokensIn(text: string): number {
  return countTokens(text, AS_PLAIN_TEXT);
}

/** Null if there are more than `limit`, which is found out without counting the rest. */
export function tokensWithin(text: string, limit: number): number | null {
  const tokens = isWithinTokenLimit(text, limit, AS_PLAIN_TEXT);
  return tokens === false ? null : tokens;
}
