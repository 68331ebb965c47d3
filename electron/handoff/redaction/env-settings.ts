// The settings of a `.env` file. The programs that load one disagree on its syntax, so each one's reading is taken.
import { parseEnv } from 'node:util';

/** Shells and Compose end a value only at a `#` after a space, and some loaders take a colon for the sign. */
const SETTING =
  /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|: )[ \t]*(?:'([^'\n]*)'|"([^"\n]*)"|([^\s"'`#].*))/gm;

export interface Setting {
  name: string;
  value: string;
  /** In single quotes, where a `$` refers to nothing. */
  isLiteral: boolean;
}

export function settingsIn(text: string): Setting[] {
  return [
    ...Object.entries(parseEnv(text)).map(([name, value = '']) => ({ name, value, isLiteral: false })),
    ...Array.from(text.matchAll(SETTING), ([, name = '', literal, quoted, bare = '']) => ({
      name,
      value: literal ?? quoted ?? bare.replace(/\s#.*/, '').trim(),
      isLiteral: literal !== undefined,
    })),
  ];
}
