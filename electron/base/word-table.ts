// Numbers a fixed list of words. It is a hash table in plain bytes, so loading it builds nothing, where a Map would.

/** A power of two, and over twice the words. */
const SLOTS = 2 ** 18;

function firstSlot(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return (hash >>> 0) % SLOTS;
}

/** The count of words, the slots, where each word starts, and their text. A word's number is its place in the list. */
export function packWords(words: readonly string[]): Buffer {
  const numbers = new Int32Array(1 + SLOTS + words.length + 1).fill(-1);
  const [slots, starts] = [numbers.subarray(1, 1 + SLOTS), numbers.subarray(1 + SLOTS)];
  [numbers[0], starts[0]] = [words.length, 0];
  words.forEach((word, number) => {
    let slot = firstSlot(word);
    while (word && slots[slot] !== -1) slot = (slot + 1) % SLOTS;
    if (word) slots[slot] = number;
    starts[number + 1] = (starts[number] ?? 0) + word.length;
  });
  return Buffer.concat([Buffer.from(numbers.buffer), Buffer.from(words.join(''), 'utf16le')]);
}

/** Gives the way to find a word's number in what `packWords` made. */
export function wordFinder(packed: Buffer): (word: string) => number | undefined {
  const numbers = new Int32Array(packed.buffer, packed.byteOffset, 1 + SLOTS + packed.readInt32LE() + 1);
  const [slots, starts] = [numbers.subarray(1, 1 + SLOTS), numbers.subarray(1 + SLOTS)];
  const units = new Uint16Array(packed.buffer, packed.byteOffset + numbers.byteLength, starts.at(-1));
  const isAt = (word: string, start: number): boolean => {
    for (let at = 0; at < word.length; at++) if (units[start + at] !== word.charCodeAt(at)) return false;
    return true;
  };
  return (word) => {
    for (let slot = firstSlot(word), number; (number = slots[slot] ?? -1) !== -1; slot = (slot + 1) % SLOTS) {
      const start = starts[number] ?? 0;
      if (starts[number + 1] === start + word.length && isAt(word, start)) return number;
    }
    return undefined;
  };
}
