// Turns a tool call into an action. Agents name their tools differently but their arguments much alike.
import { type FileHeading, headingLine, withoutLoneHeading } from '../../api/model/edits.ts';
import type { ActionKind, ActionRow } from '../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../base/json.ts';
import { absolutePath, clip, replacementDiff } from './rows.ts';
import type { RowPlace } from './blocks.ts';
import { commandFacts } from './command-facts.ts';

export interface CallPlace extends RowPlace {
  /** The session's folder. */
  cwd: string | null;
  /** Where the agent is now, if it has moved. */
  movedTo?: string;
}

export type ToolNames = Record<Exclude<ActionKind, 'other'>, readonly string[]>;

const PATCH_FILE = /^\*\*\* ((?:Add|Update|Delete) File|Move to): (.+)$/;

function firstString(args: JsonObject, ...names: string[]): string | undefined {
  return asString(args[names.find((name) => typeof args[name] === 'string') ?? '']);
}

/** A unified diff of one file, without its headers. */
export function hunksOf(unified: string): string {
  const start = unified.search(/^@@/m);
  const lines = start === -1 ? [] : unified.slice(start).split('\n');
  return clip(lines.filter((line) => /^([-+ ]|@@)/.test(line)).join('\n'));
}

export function pathsOf(cwd: string | null, files: string[]): Pick<ActionRow, 'path' | 'paths'> {
  const paths = [...new Set(files.map((file) => absolutePath(cwd, file)))];
  return { ...(paths[0] !== undefined && { path: paths[0] }), ...(paths.length > 1 && { paths }) };
}

/** The files and lines of a `*** Begin Patch` text. */
export function patchEdit(patch: string, cwd: string | null): Pick<ActionRow, 'path' | 'paths' | 'diff'> {
  const files: string[] = [];
  const lines: string[] = [];
  for (const line of patch.slice(Math.max(0, patch.indexOf('*** Begin Patch'))).split(/\r?\n/)) {
    if (line.startsWith('*** End Patch')) break;
    const [, heading, named] = PATCH_FILE.exec(line) ?? [];
    const file = named?.trim();
    if (file) files.push(file);
    if (file || /^([-+ ]|@@)/.test(line)) lines.push(file ? headingLine(heading as FileHeading, file) : line);
  }
  return { ...pathsOf(cwd, files), diff: clip(withoutLoneHeading(lines.join('\n'))) };
}

function replacementOf(args: JsonObject): string {
  return replacementDiff(
    firstString(args, 'old_string', 'old_str') ?? '',
    firstString(args, 'new_string', 'new_str', 'new_source', 'content', 'file_text') ?? '',
  );
}

export function callRow(
  names: ToolNames,
  name: unknown,
  input: unknown,
  { id, at, cwd: sessionCwd, movedTo }: CallPlace,
): ActionRow {
  const cwd = movedTo ?? sessionCwd;
  const tool = asString(name) ?? 'tool';
  const action = (['command', 'edit', 'read'] as const).find((kind) => names[kind].includes(tool)) ?? 'other';
  const row: ActionRow = { kind: 'action', id, at, action, tool, outcome: 'running' };
  const args = asObject(input);
  const bare = asString(input);
  if (action === 'command') {
    const folder = firstString(args, 'workdir', 'cwd', 'working_directory', 'dir_path', 'directory');
    const command = firstString(args, 'command', 'cmd') ?? '';
    return { ...row, ...commandFacts(command, sessionCwd, folder ? absolutePath(cwd, folder) : cwd) };
  }
  if (action === 'other') {
    const text = bare ?? (Object.keys(args).length ? JSON.stringify(args) : '');
    return text ? { ...row, input: clip(text) } : row;
  }

  const patch = bare ?? firstString(args, 'input', 'patch');
  if (action === 'edit' && patch) return { ...row, ...patchEdit(patch, cwd) };
  const path = firstString(
    args,
    'file_path',
    'path',
    'absolute_path',
    'notebook_path',
    'dir_path',
    'directory_path',
  );
  if (path) row.path = absolutePath(cwd, path);
  if (action === 'read') return typeof args.pattern === 'string' ? { ...row, input: args.pattern } : row;
  const edits = asObjects(args.edits ?? args.changes);
  const diff = clip((edits.length ? edits : [args]).map(replacementOf).join('\n@@\n'));
  return diff ? { ...row, diff } : row;
}
