// Seeded text with the skew of real words, so that a search index meets a realistic spread of trigrams.

const LETTERS = 'eeeeetttaaaoooiiinnnssshhrrrddllccuumwfgypbvkjxqz';
const VOCABULARY = 30_000;
const POOL_CHARS = 4_000_000;
const FOREIGN = ['価格を丸める', '합계를 계산', '测试通过', 'café', '→'];

export class Words {
  private state = 7;
  private readonly vocabulary = Array.from({ length: VOCABULARY }, (_, rank) =>
    Array.from(
      { length: 2 + this.below(3 + Math.min(8, Math.log2(rank + 1))) },
      () => LETTERS[this.below(LETTERS.length)],
    ).join(''),
  );
  private readonly prosePool = this.pool(
    () => `${this.word()}${this.pick([' ', ' ', ' ', ' ', ' ', ' ', ', ', '. ', ' ', ' ', ' ', '.\n\n'])}`,
  );
  private readonly codePool = this.pool(
    () =>
      `  const ${this.word()} = ${this.word()}("${this.word()}", ${this.below(500)}); // ${this.word()} ${this.word()}\n`,
  );

  /** Another seed gives other text and ids from the same vocabulary. */
  constructor(seed = 0) {
    this.state ^= seed;
  }

  /** Mulberry32. */
  random() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  below(limit: number) {
    return Math.floor(this.random() * limit);
  }

  /** Exponentially distributed. */
  around(mean: number) {
    return Math.ceil(-Math.log(1 - this.random()) * mean);
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)]!;
  }

  word() {
    return this.vocabulary[Math.floor(VOCABULARY ** this.random()) - 1]!;
  }

  /** Of version 4, as agents make them. Claude Code's reader takes the later versions for our own messages. */
  uuid() {
    const hex = (digits: number) =>
      this.below(16 ** digits)
        .toString(16)
        .padStart(digits, '0');
    return `${hex(8)}-${hex(4)}-4${hex(3)}-${hex(4)}-${hex(6)}${hex(6)}`;
  }

  prose(meanChars: number) {
    return this.cut(this.prosePool, meanChars);
  }

  code(meanChars: number) {
    return this.cut(this.codePool, meanChars);
  }

  private cut(pool: string, meanChars: number) {
    const start = this.below(pool.length * 0.9);
    return (
      pool.slice(start, start + 20 + this.around(meanChars)) + (this.below(10) ? '' : this.pick(FOREIGN))
    );
  }

  private pool(piece: () => string) {
    let text = '';
    while (text.length < POOL_CHARS) text += piece();
    return text;
  }
}
