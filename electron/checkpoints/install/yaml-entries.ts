// Our item in a list of a YAML file. The parser says what is there and where; the edit is made in the text, so that
// the rest stays as it was typed, and counts only if the result parses to what was meant.
import { createRequire } from 'node:module';
import { basename, dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type * as Yaml from 'yaml';
import { OUR_NAME, type ConfigEntry } from '../../agents/kit/hooks/hooks.ts';
import { asObject, type JsonObject } from '../../base/json.ts';
import { isOurServer, PlaceTaken, wantedServer } from './ownership.ts';
import { appendLines, cut, lineBreakOf } from './text-entries.ts';

type YamlEntry = Extract<ConfigEntry, { kind: 'yaml-item' }>;

const MARK = ` # ${OUR_NAME}`;

interface Settings {
  /** Everything but the list. */
  others: JsonObject;
  /** A single value counts as a list of one. */
  items: unknown[];
  /** Of the top-level keys. */
  indent: string;
  key?: Yaml.ParsedNode;
  value?: Yaml.ParsedNode | null;
  list?: Yaml.YAMLSeq.Parsed;
}

function lineStart(text: string, offset: number): number {
  return text.slice(0, offset).lastIndexOf('\n') + 1;
}

function indentAt(text: string, offset: number): string {
  return /^ */.exec(text.slice(lineStart(text, offset)))?.[0] ?? '';
}

/** Where the last line of a node ends, after any comment. */
function lineEnd(text: string, { range: [, end] }: Yaml.ParsedNode): number {
  const last = text.slice(0, end).trimEnd().length;
  return last + text.slice(last).search(/\r?\n|$/);
}

function read(text: string, name: string): Settings {
  // Loaded here: the app and most commands start without it.
  const { parseDocument, isMap, isScalar, isSeq } = createRequire(import.meta.url)('yaml') as typeof Yaml;
  // Aider takes the last of repeated keys.
  const document = parseDocument(text, { uniqueKeys: false, merge: true, logLevel: 'error' });
  const [error] = document.errors;
  // The parser's own message quotes the lines around, which may hold a key.
  if (error) throw new Error(`invalid YAML at line ${error.linePos?.[0].line}`);
  const root = document.contents;
  const all: unknown = document.toJS();
  if (all === null) return { others: {}, items: [], indent: '' };
  if (!isMap(root)) throw new Error('it does not hold a YAML mapping');
  const { [name]: items, ...others } = asObject(all);
  const { key, value } = root.items.findLast((pair) => isScalar(pair.key) && pair.key.value === name) ?? {};
  const list = isSeq(value) ? value : undefined;
  return { others, items: [items ?? []].flat(), indent: indentAt(text, root.range[0]), key, value, list };
}

function checked(text: string, name: string, others: JsonObject, items: unknown[]): string {
  try {
    const after = read(text, name);
    if (isDeepStrictEqual([after.others, after.items], [others, items])) return text;
  } catch {
    // The file is written in a way that lines cannot be added to or taken from.
  }
  throw new PlaceTaken();
}

/** It names the same file, or is a server of the same name. */
function isAlike(item: unknown, { file, value }: YamlEntry): boolean {
  if (typeof value !== 'string') return asObject(item).name === value.name;
  return typeof item === 'string' && resolve(dirname(file), item) === value;
}

function isMarked(text: string, node: Yaml.ParsedNode): boolean {
  return text.slice(0, lineEnd(text, node)).endsWith(MARK);
}

/** With the comma after it, or else the one before. */
function withoutFlowItem(text: string, { range: [from, to] }: Yaml.ParsedNode): string {
  const [before, after] = [text.slice(0, from), text.slice(to)];
  const rest = after.replace(/^\s*,\s*/, '');
  return (rest === after ? before.replace(/,\s*$/, '') : before) + rest;
}

function withoutItem(text: string, { key, list }: Settings, item: Yaml.ParsedNode): string {
  if (list?.flow) return withoutFlowItem(text, item);
  const end = lineEnd(text, item);
  const isLast = list?.items.length === 1;
  if (key && (!list || (isLast && isMarked(text, key)))) return cut(text, lineStart(text, key.range[0]), end);
  return text.slice(0, item.range[0]).replace(/\r?\n *-\s+$/, '') + text.slice(end);
}

function withoutOurs(text: string, entry: YamlEntry): string {
  const settings = read(text, entry.key);
  const { others, items, list, value } = settings;
  for (const [index, item] of items.entries()) {
    const node = list ? list.items[index] : value;
    // A marked one may name the place that its project has moved from.
    if (!node || !(isAlike(item, entry) || isMarked(text, node))) continue;
    // A project's own conventions may have been named before we came.
    const isOurs =
      typeof entry.value === 'string'
        ? basename(entry.value).startsWith(OUR_NAME) || isMarked(text, node)
        : isOurServer(item, entry.value);
    if (!isOurs) continue;
    const rest = items.toSpliced(index, 1);
    return withoutOurs(checked(withoutItem(text, settings, node), entry.key, others, rest), entry);
  }
  return text;
}

export function removeYaml(text: string, entry: YamlEntry): string {
  const result = withoutOurs(text, entry);
  if (result === text && read(text, entry.key).items.some((item) => isAlike(item, entry)))
    throw new PlaceTaken();
  return result;
}

/** Adds to a list that is written one item to a line. JSON is YAML, so the item needs no quoting rules of its own. */
export function addYaml(original: string, entry: YamlEntry): string {
  const present = read(original, entry.key).items.find((item) => isAlike(item, entry));
  const wanted =
    typeof entry.value === 'string' ? (present ?? entry.value) : wantedServer(present, entry.value);
  if (isDeepStrictEqual(present, wanted)) return original;

  const text = withoutOurs(original, entry);
  const { others, items, indent, key, list } = read(text, entry.key);
  const line = `${list ? indentAt(text, list.range[0]) : `${indent}  `}- ${JSON.stringify(wanted)}${MARK}`;
  const at = key && lineEnd(text, key);
  const result =
    at === undefined
      ? appendLines(text, `${indent}${entry.key}:${MARK}\n${line}`)
      : text.slice(0, at) + lineBreakOf(text) + line + text.slice(at);
  return checked(result, entry.key, others, [wanted, ...items]);
}
