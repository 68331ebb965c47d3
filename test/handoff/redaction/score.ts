// Fills a list's `{SECRET}` and `{PASSWORD}` with generated values, and finds the lines that a redactor gets wrong.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

const LOWER = 'abcdefghijklmnopqrstuvwxyz';
const BASE62 = `${LOWER}${LOWER.toUpperCase()}0123456789`;
const ALPHABETS = [
  BASE62,
  '0123456789abcdef',
  `${BASE62}+/`,
  `${BASE62}-_`,
  `${LOWER}0123456789`,
  `${LOWER.toUpperCase()}234567`,
];
const WORDS = 'summer dragon maple tiger falcon purple coffee monkey river pepper orange wizard'.split(' ');

export interface Lines {
  secret: string[];
  plain: string[];
}

/** `\n` in a line stands for a line break. */
export function listNamed(name: string): Lines {
  const [secret = [], plain = []] = readFileSync(new URL(`${name}.txt`, import.meta.url), 'utf8')
    .split('\n== plain ==\n')
    .map((part) =>
      part
        .split('\n')
        .filter(Boolean)
        .map((line) => line.replaceAll('\\n', '\n')),
    );
  return { secret, plain };
}

function generated(kind: string, seed: string): string {
  const bytes = [...createHash('sha512').update(seed).digest()];
  const pick = <Item>(items: ArrayLike<Item>): Item => items[bytes.pop()! % items.length]!;
  if (kind === 'SECRET') {
    const alphabet = pick(ALPHABETS);
    return Array.from({ length: pick([20, 24, 32, 40, 48]) }, () => pick(alphabet)).join('');
  }
  const [one, two, three] = [pick(WORDS), pick(WORDS), pick(WORDS)];
  const capital = (word: string) => word[0]!.toUpperCase() + word.slice(1);
  const number = pick(['7', '42', '99', '123', '2024', '1987']);
  return pick([
    one + number,
    `${capital(one)}${number}!`,
    `${capital(one)}${capital(two)}${number}`,
    `${capital(one)}@${number}`,
    `${capital(one)}#${capital(two)}${number}`,
    `${capital(one).replace(/[aeio]/g, (vowel) => '4310'['aeio'.indexOf(vowel)]!)}$${two}`,
    `${one}_${capital(two)}${number}`,
    `${capital(one)}-${two}-${number}`,
    pick([`${one}-${two}-${three}`, one + two]),
  ]);
}

/** A secret leaks if any six of its characters in a row are left. */
export function mistakes({ secret, plain }: Lines, redact: (text: string) => string, fillings = 20) {
  const leaked = secret.flatMap((form) =>
    Array.from({ length: fillings }, (_, round) => {
      const values: string[] = [];
      const line = form.replace(/\{(SECRET|PASSWORD)\}/g, (_all, kind: string, at: number) => {
        values.push(generated(kind, `${form} ${round} ${at}`));
        return values.at(-1)!;
      });
      const left = redact(line);
      const pieces = values.flatMap((value) =>
        Array.from(value.slice(5), (_one, at) => value.slice(at, at + 6)),
      );
      return pieces.some((piece) => left.includes(piece) && !form.includes(piece)) ? left : [];
    }).flat(),
  );
  const damaged = plain.filter((line) => redact(line) !== line).map(redact);
  return {
    leaked,
    damaged,
    leakedShare: leaked.length / secret.length / fillings,
    damagedShare: damaged.length / plain.length,
  };
}
