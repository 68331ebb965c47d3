// Our entries in TOML and Markdown files. They are edited as lines, so that the rest stays as it was typed.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { OUR_NAME, type ConfigEntry } from '../../agents/kit/hooks/hooks.ts';
import { asObject, type JsonObject } from '../../base/json.ts';
import { isOurServer, PlaceTaken, wantedServer } from './ownership.ts';

type TomlEntry = Extract<ConfigEntry, { kind: 'toml-table' }>;

const [BLOCK_START, BLOCK_END] = [`<!-- ${OUR_NAME}:checkpoints -->`, `<!-- /${OUR_NAME}:checkpoints -->`];

export function lineBreakOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Every added line brings the break before it, so that `cut` restores a last line with or without its own. */
export function appendLines(text: string, lines: string): string {
  const [ending = ''] = /\r?\n$/.exec(text) ?? [];
  const added = text ? `\n\n${lines}` : `${lines}\n`;
  return text.slice(0, text.length - ending.length) + added.replaceAll('\n', lineBreakOf(text)) + ending;
}

/** Takes out whole lines, and the blank line before them. `to` is at the end of the last one. */
export function cut(text: string, from: number, to: number): string {
  if (from === 0) return text.slice(to).replace(/^\r?\n/, '');
  return text.slice(0, from).replace(/(\r?\n){1,2}$/, '') + text.slice(to);
}

function parseToml(text: string): JsonObject {
  try {
    return structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));
  } catch (error) {
    // The parser's own message quotes the lines around, which may hold a key.
    throw error instanceof TomlError ? new Error(`invalid TOML at line ${error.line}`) : error;
  }
}

function tableIn(text: string, { path: [group, name] }: TomlEntry): unknown {
  return asObject(parseToml(text)[group])[name];
}

export function removeToml(text: string, entry: TomlEntry): string {
  const present = tableIn(text, entry);
  if (present === undefined) return text;
  if (!isOurServer(present, entry.value)) throw new PlaceTaken();
  const [group, name] = entry.path;
  // A header, and the lines up to the last value before the next header.
  const table = new RegExp(
    `^\\[${group}\\.["']?${name}["']?[.\\]].*(?:(?:\\r?\\n(?:[ \\t]*(?:#.*)?\\r?\\n)*)[ \\t]*[^\\s[#].*)*`,
    'gm',
  );
  const result = [...text.matchAll(table)].reduceRight(
    (rest, { index, 0: lines }) => cut(rest, index, index + lines.length),
    text,
  );

  const others = (source: string): JsonObject => {
    const settings = parseToml(source);
    return { ...settings, [group]: { ...asObject(settings[group]), [name]: null } };
  };
  if (tableIn(result, entry) !== undefined || !isDeepStrictEqual(others(result), others(text)))
    throw new Error(`${group}.${name} is not written as a table of its own`);
  return result;
}

export function addToml(text: string, entry: TomlEntry): string {
  const [group, name] = entry.path;
  const present = tableIn(text, entry);
  const wanted = wantedServer(present, entry.value);
  if (isDeepStrictEqual(present, wanted)) return text;
  const result = appendLines(removeToml(text, entry), stringify({ [group]: { [name]: wanted } }).trim());
  try {
    parseToml(result);
  } catch {
    throw new PlaceTaken();
  }
  return result;
}

export function removeBlock(text: string): string {
  const to = text.indexOf(BLOCK_END);
  const from = text.lastIndexOf(BLOCK_START, to);
  return to < 0 || from < 0 ? text : cut(text, from, to + BLOCK_END.length);
}

export function addBlock(text: string, content: string): string {
  const block = [BLOCK_START, content, BLOCK_END].join('\n');
  // A formatter sets the marks apart with blank lines.
  const tight = (lines: string): string => lines.replace(/[\r\n]+/g, '\n');
  return tight(text).includes(tight(block)) ? text : appendLines(removeBlock(text), block);
}
