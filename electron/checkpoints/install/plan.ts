// Works out what installing or removing would do to each file, without writing anything.
import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { OUR_FILE_MARK } from '../../agents/kit/hooks/pieces.ts';
import type { Piece } from '../../agents/kit/hooks/hooks.ts';
import { causeOf, Refusal } from '../../api/language.ts';
import { JsonSettings } from './json-pieces.ts';
import {
  addBlock,
  addToml,
  addYaml,
  PlaceTaken,
  removeBlock,
  removeToml,
  removeYaml,
} from './text-pieces.ts';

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
  /** Pieces whose place holds something of the person's. */
  blocked: Piece[];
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

export function describePiece(piece: Piece): string {
  switch (piece.kind) {
    case 'json-hooks':
      return describeHooks(piece.entries);
    case 'json-key':
      return `${piece.path.join('.')}: ${spaced(piece.value)}`;
    case 'toml-table':
      return stringify({ [piece.path[0]]: { [piece.path[1]]: piece.value } }).trim();
    case 'yaml-item':
      return `${piece.key}: [${JSON.stringify(piece.value)}]`;
    default:
      return piece.text.trimEnd();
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
  piece: Extract<Piece, { kind: `json-${string}` }>,
  adding: boolean,
  made: Set<string>,
): string {
  if (!adding && !text.trim()) return text;
  const settings = new JsonSettings(text.trim() ? text : '{}\n', piece.file, made);
  if (piece.kind === 'json-hooks') settings[adding ? 'addHooks' : 'removeHooks'](piece);
  else settings[adding ? 'addKey' : 'removeKey'](piece);
  return settings.text;
}

function editText(text: string, piece: Piece, adding: boolean, made: Set<string>): string {
  switch (piece.kind) {
    case 'toml-table':
      return (adding ? addToml : removeToml)(text, piece);
    case 'yaml-item':
      return (adding ? addYaml : removeYaml)(text, piece);
    case 'markdown-block':
      return adding ? addBlock(text, piece.text) : removeBlock(text);
    case 'whole-file':
      if (!text || text.includes(OUR_FILE_MARK)) return adding ? piece.text : '';
      if (adding) throw new PlaceTaken();
      return text;
    default:
      return editJson(text, piece, adding, made);
  }
}

function applyPiece(edit: FileEdit, piece: Piece, adding: boolean, made: Set<string>): void {
  const mark = edit.after?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  const text = edit.after?.slice(mark.length) ?? '';
  const edited = editText(text, piece, adding, made);
  if (edited === text) return;
  if (edit.after === null) made.add(edit.file);
  const isSpent =
    /^\s*(\{\s*\})?\s*$/.test(edited) && (made.delete(edit.file) || piece.kind === 'whole-file');
  edit.after = isSpent ? null : mark + edited;
  edit.executable = piece.kind === 'whole-file' && piece.executable === true;
  edit.diff.push(describePiece(piece).replace(/^/gm, adding ? '+' : '-'));
}

/** False too where its file cannot be understood. */
export function isInPlace(piece: Piece): boolean {
  try {
    const { edits, blocked } = planEdits([piece], [], new Set());
    return edits.length + blocked.length === 0;
  } catch {
    return false;
  }
}

/** Refuses as a whole if any file cannot be understood. Updates `made` to what would then be ours. */
export function planEdits(add: Piece[], remove: Piece[], made: Set<string>): Plan {
  const edits = new Map<string, FileEdit>();
  const blocked: Piece[] = [];
  for (const piece of [...remove, ...add]) {
    const { file } = piece;
    try {
      const before = edits.has(file) ? null : readText(file);
      const edit = edits.get(file) ?? { file, before, after: before, executable: false, diff: [] };
      edits.set(file, edit);
      applyPiece(edit, piece, add.includes(piece), made);
      if (edit.after !== edit.before && existsSync(file)) accessSync(file, constants.W_OK);
    } catch (error) {
      if (error instanceof PlaceTaken) blocked.push(piece);
      else
        throw new Refusal('{{file}} cannot be edited ({{cause}}). Nothing was changed.', {
          file,
          cause: causeOf(error),
        });
    }
  }
  return { edits: [...edits.values()].filter(({ before, after }) => before !== after), blocked };
}
