// A passage's signature is a Bloom filter of its runs of three characters, and of shorter ones beyond ASCII.
// It rules out most passages without reading them. FTS5's trigram index took longer to build than the files
// take to parse, and cannot look up the one or two characters of a Chinese, Japanese or Korean word.

/** With a power of two at least this many times the length, about one bit in six is set. */
const BITS_PER_CHAR = 2;
const MIN_BITS = 256;
const FIRST_BEYOND_ASCII = 0x80;
const MAX_TESTED_RUNS = 120;

function mix(earlier: number, code: number): number {
  const product = Math.imul(earlier ^ code, 0x9e3779b1);
  return product ^ (product >>> 15);
}

function forEachRun(text: string, visit: (hash: number) => void): void {
  let [single, pair] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (at > 1) visit(mix(pair, code));
    pair = mix(single, code);
    single = mix(0, code);
    // Nearly every passage holds any one or two ASCII characters.
    if (code < FIRST_BEYOND_ASCII) continue;
    if (at > 0) visit(pair);
    visit(single);
  }
}

export function signatureOf(text: string): Uint8Array {
  const bits = 2 ** Math.ceil(Math.log2(Math.max(MIN_BITS, text.length * BITS_PER_CHAR)));
  const signature = new Uint8Array(bits / 8);
  const mask = signature.length - 1;
  forEachRun(text, (hash) => {
    const byte = (hash >>> 3) & mask;
    signature[byte] = (signature[byte] ?? 0) | (1 << (hash & 7));
  });
  return signature;
}

/** For each bit, the bytes that have it set: SQL can look a byte up, but not take it apart. */
function bytesWith(bit: number): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) => byte).filter((byte) => byte & (1 << bit));
}

/** A condition that holds for the `signature` of every text with `needle` in it, and for few others. */
export function signatureTest(needle: string): { sql: string; values: (Uint8Array | number)[] } {
  const hashes = new Set<number>();
  forEachRun(needle, (hash) => hashes.add(hash));
  const tested = [...hashes].slice(0, MAX_TESTED_RUNS);
  const bytes = Array.from({ length: 8 }, (_, bit) => bytesWith(bit));
  return {
    sql: [
      'TRUE',
      ...tested.map(() => 'instr(?, substr(signature, (? & (length(signature) - 1)) + 1, 1))'),
    ].join(' AND '),
    values: tested.flatMap((hash) => [bytes[hash & 7] as Uint8Array, hash >>> 3]),
  };
}
