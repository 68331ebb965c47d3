// What the index holds of a source is cut into blocks, so that growth rewrites only the last of each kind.
import { crc32 } from 'node:zlib';
import { indexedText } from './words.ts';

/** The kinds before `usage` are searchable text. */
const KINDS = ['title', 'typed', 'said', 'done', 'usage', 'totals'] as const;
export type BlockKind = (typeof KINDS)[number];
export type TextKind = Exclude<BlockKind, 'usage' | 'totals'>;

const SLOTS_PER_KIND = 2 ** 21;
/** A block's id is its source's number times this, plus its slot: a match says where it is without a join. */
export const SLOTS = 8 * SLOTS_PER_KIND;
export const TEXT_SLOTS = KINDS.indexOf('usage') * SLOTS_PER_KIND;

export interface Block {
  slot: number;
  text: string;
  /** JSON: the row of each line of a passage. */
  rowIds: string;
  digest: number;
  /** The index of the first item after it. Infinity while it has room. */
  end: number;
}

/** A block as SQLite takes it, so that the thread that writes it has no text to work on. */
export interface EncodedBlock extends Omit<Block, 'text'> {
  text: Uint8Array;
  words: Uint8Array | null;
}

/** What FTS5 is given. Null for a block that is not searchable. */
export function wordsToIndex({ slot, text }: Block): string | null {
  return slot < TEXT_SLOTS ? indexedText(text) : null;
}

/** Their bytes share one buffer, since each buffer is dear to hand to another thread. */
export function encoded(blocks: readonly Block[]): EncodedBlock[] {
  const words = blocks.map(wordsToIndex);
  const texts = blocks.flatMap(({ text }, at) => (words[at] === text ? text : [text, words[at] ?? '']));
  const bytes = Buffer.allocUnsafeSlow(texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0));
  let used = 0;
  const put = (text: string): Uint8Array => bytes.subarray(used, (used += bytes.write(text, used)));
  return blocks.map((block, at) => {
    const [text, indexed = null] = [put(block.text), words[at]];
    return { ...block, text, words: indexed === null ? null : indexed === block.text ? text : put(indexed) };
  });
}

export function blockOf(
  kind: BlockKind,
  position: number,
  text: string,
  rowIds: string[] = [],
  end: number = Infinity,
): Block {
  const ids = JSON.stringify(rowIds);
  return {
    slot: KINDS.indexOf(kind) * SLOTS_PER_KIND + position,
    text,
    rowIds: ids,
    digest: crc32(ids, crc32(text)),
    end,
  };
}

/** Takes an id or a slot. */
export function kindOf(id: number): BlockKind {
  return KINDS[Math.floor((id % SLOTS) / SLOTS_PER_KIND)] ?? 'totals';
}

/** The blocks of an earlier read that still hold, when its first `shared` items are unchanged. */
export function keptBlocks(earlier: readonly Block[], kind: BlockKind, shared: number): Block[] {
  return earlier.filter(({ slot, end }) => end <= shared && kindOf(slot) === kind);
}
