// Works out what installing or removing would do to each file, without writing anything.
import { accessSync, constants, existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { OUR_FILE_MARK } from '../../agents/kit/hooks/config-entries.ts';
import type { ConfigEntry } from '../../agents/kit/hooks/hooks.ts';
import { causeOf, Refusal } from '../../api/language.ts';
import { isLink, realFolder, withAncestors } from '../../base/paths.ts';
import { JsonSettings } from './json-entries.ts';
import { holdsNoValue } from './json-text.ts';
import { PlaceTaken } from './ownership.ts';
import { addBlock, addToml, removeBlock, removeToml } from './text-entries.ts';
import { addYaml, removeYaml } from './yaml-entries.ts';

const BYTE_ORDER_MARK = '\uFEFF';
const MAX_FILE_BYTES = 64 * 2 ** 20;

export interface FileEdit {
  file: string;
  /** Null where there is no file. */
  before: string | null;
  after: string | null;
  executable: boolean;
  /** Only our own entries: the rest of a settings file may hold keys. */
  diff: string[];
}

export interface Plan {
  edits: FileEdit[];
  /** Entries, to add or to remove, whose place holds something of the person's. */
  blocked: ConfigEntry[];
}

function spaced(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
}

/** Events that get the same entry share a line. */
function describeHooks(entries: Record<string, unknown>): string {
  const events = new Map<string, string[]>();
  for (const [event, entry] of Object.entries(entries))
    events.set(spaced(entry), [...(events.get(spaced(entry)) ?? []), event]);
  return [...events].map(([entry, names]) => `${names.join(', ')}:\n  ${entry}`).join('\n');
}

export function describeEntry(entry: ConfigEntry): string {
  switch (entry.kind) {
    case 'json-hooks':
      return describeHooks(entry.entries);
    case 'json-key':
      return `${entry.path.join('.')}: ${spaced(entry.value)}`;
    case 'toml-table':
      return stringify({ [entry.path[0]]: { [entry.path[1]]: entry.value } }).trim();
    case 'yaml-item':
      return `${entry.key}: [${JSON.stringify(entry.value)}]`;
    default:
      return entry.text.trimEnd();
  }
}

function readText(file: string): string | null {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error('it is not a file of at most 64 MiB');
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
}

function editJson(
  text: string,
  entry: Extract<ConfigEntry, { kind: `json-${string}` }>,
  adding: boolean,
  created: Set<string>,
): string {
  if (!adding && holdsNoValue(text)) return text;
  const settings = new JsonSettings(text, entry.file, created);
  settings.addRoot(existsSync(entry.file));
  if (entry.kind === 'json-hooks') settings[adding ? 'addHooks' : 'removeHooks'](entry);
  else settings[adding ? 'addKey' : 'removeKey'](entry);
  settings.removeRoot();
  return settings.text;
}

function editText(text: string, entry: ConfigEntry, adding: boolean, created: Set<string>): string {
  switch (entry.kind) {
    case 'toml-table':
      return (adding ? addToml : removeToml)(text, entry);
    case 'yaml-item':
      return (adding ? addYaml : removeYaml)(text, entry);
    case 'markdown-block':
      return adding ? addBlock(text, entry.text) : removeBlock(text);
    case 'whole-file':
      if (!text || text.includes(OUR_FILE_MARK)) return adding ? entry.text : '';
      if (adding) throw new PlaceTaken();
      return text;
    default:
      return editJson(text, entry, adding, created);
  }
}

/** Such as dotfiles that are not checked out, or a disk that is not mounted. That folder is not ours to make. */
function requireFolderBehindLinks(file: string): void {
  const link = withAncestors(file).find((path) => isLink(path) && !existsSync(path));
  if (link === undefined) return;
  const target = resolve(realFolder(dirname(link)), readlinkSync(link));
  if (link !== file || !existsSync(dirname(target)))
    throw new Error(`the link ${link} leads to a folder that does not exist`);
}

function applyEntry(edit: FileEdit, entry: ConfigEntry, adding: boolean, created: Set<string>): void {
  const mark = edit.after?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = edit.after?.slice(mark.length) ?? '';
  const edited = editText(text, entry, adding, created);
  if (edited === text) return;
  if (edit.after === null) created.add(edit.file);
  const isSpent =
    /^\s*(\{\s*\})?\s*$/.test(edited) && (created.delete(edit.file) || entry.kind === 'whole-file');
  // A link is the person's, and so is what it leads to, unless we made that through it.
  const goes =
    isSpent && (entry.kind === 'whole-file' || !isLink(edit.file) || created.has(realFolder(edit.file)));
  edit.after = goes ? null : mark + edited;
  edit.executable = entry.kind === 'whole-file' && entry.executable === true;
  edit.diff.push(describeEntry(entry).replace(/^/gm, adding ? '+' : '-'));
}

/** False too where its file cannot be understood. */
export function isInPlace(entry: ConfigEntry): boolean {
  try {
    const { edits, blocked } = planEdits([entry], [], new Set());
    return edits.length + blocked.length === 0;
  } catch {
    return false;
  }
}

/** Refuses as a whole if any file cannot be understood. Updates `created` to what would then be ours. */
export function planEdits(add: ConfigEntry[], remove: ConfigEntry[], created: Set<string>): Plan {
  const edits = new Map<string, FileEdit>();
  const blocked: ConfigEntry[] = [];
  for (const entry of [...remove, ...add]) {
    const { file } = entry;
    try {
      const before = edits.has(file) ? null : readText(file);
      const edit = edits.get(file) ?? { file, before, after: before, executable: false, diff: [] };
      edits.set(file, edit);
      applyEntry(edit, entry, add.includes(entry), created);
      if (edit.after === edit.before) continue;
      if (existsSync(file)) accessSync(file, constants.W_OK);
      else requireFolderBehindLinks(file);
    } catch (error) {
      if (error instanceof PlaceTaken) blocked.push(entry);
      else
        throw new Refusal('{{file}} cannot be edited ({{cause}}). Nothing was changed.', {
          file,
          cause: causeOf(error),
        });
    }
  }
  return { edits: [...edits.values()].filter(({ before, after }) => before !== after), blocked };
}
