// cl100k's counts are rarely lower than o200k's, which is the safe side for a budget.
import { readFileSync } from 'node:fs';
import { BytePairEncodingCore } from 'gpt-tokenizer/BytePairEncodingCore';
import { CL100K_TOKEN_SPLIT_REGEX } from 'gpt-tokenizer/encodingParams/constants';
import { appFile } from '../../../native/app-files.ts';
import { wordFinder } from '../../base/word-table.ts';

/** Past this, a text is more likely to be over a limit than within it. */
const LONG_TEXT_CHARS = 8_000;
const VOCABULARY_SIZE = 100_256;

/** The tokenizer's own map from text to token, which also keeps what it has worked out. */
class Ranks extends Map<string, unknown> {
  private readonly rankOf = wordFinder(readFileSync(appFile('dist', 'cl100k-words.bin')));

  override get(text: string): unknown {
    return this.rankOf(text) ?? super.get(text);
  }
}

/**
 * Filling that map with 100,000 tokens would be a quarter of a handoff. So the tokenizer is given only the single
 * characters and the tokens that are no text, and finds the rest in a table that the build made.
 */
function loadTokenizer(): BytePairEncodingCore {
  const few = JSON.parse(readFileSync(appFile('dist', 'cl100k-bytes.json'), 'utf8')) as object;
  const tokenizer = new BytePairEncodingCore({
    // An array that grew by such leaps would be a dictionary, which is slow to go through.
    bytePairRankDecoder: Object.assign(new Array<string>(VOCABULARY_SIZE), few),
    tokenSplitRegex: CL100K_TOKEN_SPLIT_REGEX,
  });
  const inside = tokenizer as unknown as { bytePairStringRankEncoder: Map<string, unknown> };
  inside.bytePairStringRankEncoder = new Ranks(inside.bytePairStringRankEncoder);
  return tokenizer;
}

const tokenizer = loadTokenizer();

export function tokensIn(text: string): number {
  return tokenizer.countNative(text);
}

/** Null if there are more than `limit`, which is found out without counting the rest of a long text. */
export function tokensWithin(text: string, limit: number): number | null {
  let tokens = 0;
  if (text.length < LONG_TEXT_CHARS) tokens = tokensIn(text);
  else for (const { length } of tokenizer.encodeNativeGenerator(text)) if ((tokens += length) > limit) break;
  return tokens > limit ? null : tokens;
}
