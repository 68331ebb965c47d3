// What Codex's tool calls, their outputs and its own reports of them say.
import { headingLine, withoutLoneHeading } from '../../../api/model/edits.ts';
import type { ActionRow, Outcome, PlanStep } from '../../../api/model/session.ts';
import { checkShowsFailure } from '../../../base/commands/command-outcome.ts';
import { asNumber, asObject, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { clip, keptOutput, replacementDiff } from '../../kit/rows.ts';
import { textsIn } from '../../kit/blocks.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import { type CallPlace, callRow, hunksOf, pathsOf, type ToolNames } from '../../kit/tool-calls.ts';
import { commandFacts } from '../../kit/command-facts.ts';
import { localPath } from '../../kit/files/editors.ts';
import { commandsIn, patchIn, planItemsIn } from './scripts.ts';

const TOOLS: ToolNames = {
  command: ['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec'],
  edit: ['apply_patch'],
  read: ['view_image', 'read_file', 'list_dir', 'grep_files'],
};
const CUT_SHORT = /^(Wall time: .*\n)?(Script terminated|aborted( by user|$)|[^\n]{0,80}rejected by user)/;
const REFUSED =
  /^(Script failed|apply_patch verification failed|(exec_command |execution )?(failed|error)\b)/;

/** The command as it would be typed, without the shell that Codex wraps it in. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return asString(command) ?? '';
  const words = command.filter((word) => typeof word === 'string');
  const wrapped =
    /(sh|cmd|powershell)(\.exe)?$/i.test(words[0] ?? '') && /^(-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '');
  if (wrapped) return words.at(-1) ?? '';
  return words
    .map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');
}

/** Until more is known, a script's first command or patch stands for it. */
function scriptRow(script: string, place: CallPlace): ActionRow {
  const [patch, command] = [patchIn(script), commandsIn(script).next().value];
  if (patch && patch.at < (command?.at ?? Infinity)) return callRow(TOOLS, 'apply_patch', patch.patch, place);
  if (command) return callRow(TOOLS, 'exec_command', command, place);
  return callRow(TOOLS, /\btools\.(\w+)\(/.exec(script)?.[1] ?? 'exec', script, place);
}

export function toolRow(name: unknown, input: unknown, place: CallPlace): ActionRow {
  if (name === 'exec' && typeof input === 'string') return scriptRow(input, place);
  if (!TOOLS.command.includes(asString(name) ?? '')) return callRow(TOOLS, name, input, place);
  const args = asObject(input);
  const line = commandLine(args.command ?? args.cmd);
  if (!/^apply_?patch\b/.test(line) || !line.includes('*** Begin Patch'))
    return callRow(TOOLS, name, { ...args, command: line }, place);
  const patch = Array.isArray(args.command) ? (args.command.at(-1) as unknown) : line;
  return callRow(TOOLS, 'apply_patch', patch, { ...place, movedTo: asString(args.workdir) ?? place.movedTo });
}

export function planIn(name: unknown, input: unknown): PlanStep[] | undefined {
  if (name === 'update_plan') return planSteps(asObject(input).plan, 'step');
  const items = name === 'exec' && typeof input === 'string' ? planItemsIn(input) : [];
  return items.length ? planSteps(items, 'step') : undefined;
}

export interface CallOutput {
  outcome: Outcome;
  output: string;
  /** Names a command that goes on running. */
  processId?: string;
  /** Names a script that does. */
  cellId?: string;
  /** Nothing says how it ended. */
  isGuess?: boolean;
}

/** The exit code is in a JSON wrapper, a header or a script's printed result, by version. */
export function outputOf(recorded: unknown, command: string = ''): CallOutput {
  // What follows the header may be a block of its own.
  const [first = '', ...rest] = textsIn(asObject(recorded).content ?? recorded);
  const text = first + (first.endsWith('Output:\n') || rest.length === 0 ? '' : '\n') + rest.join('\n');
  const start = text.slice(0, 400);
  const split = /^Output:\n/m.exec(start);
  const header = split ? start.slice(0, split.index) : '';
  const body = split ? text.slice(split.index + split[0].length) : text;
  const wrapper =
    (!split || start.startsWith('Script ')) && /^\s*\{/.test(body) ? parseObject(body) : undefined;
  const whole = asString(wrapper?.output) ?? body;
  const ended = (outcome: Outcome): CallOutput => ({ outcome, output: keptOutput(whole, outcome) });
  if (CUT_SHORT.test(start)) return ended('interrupted');
  const exitCode =
    asNumber(wrapper?.exit_code ?? asObject(wrapper?.metadata).exit_code) ??
    /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  if (exitCode !== undefined) return ended(Number(exitCode) === 0 ? 'ok' : 'failed');
  const processId =
    asNumber(wrapper?.session_id) ?? /^Process running with session ID (\d+)/m.exec(header)?.[1];
  if (processId !== undefined) return { ...ended('running'), processId: String(processId) };
  if (start.startsWith('Script running'))
    return { ...ended('running'), cellId: /cell ID (\w+)/.exec(start)?.[1] };
  const refused = REFUSED.test(start) || asObject(recorded).success === false;
  return refused || checkShowsFailure(command, whole) ? ended('failed') : { ...ended('ok'), isGuess: true };
}

/** An output for each thing that a finished script printed. */
export function printedBy(recorded: unknown): string[] {
  const [header, ...printed] = textsIn(asObject(recorded).content ?? recorded);
  return header?.startsWith('Script completed') ? printed.map((text) => header + text) : [];
}

/** `afterStop`, a command that ends by a signal was ended by the stop. */
export function commandReport(item: JsonObject, cwd: string | null, afterStop: boolean): Partial<ActionRow> {
  const killed = afterStop && (item.exit_code === 143 || item.exit_code === 137);
  const cutShort = killed || item.exit_code === -1 || item.status === 'declined';
  const succeeded = (item.exit_code ?? 0) === 0 && item.status !== 'failed';
  return {
    action: 'command',
    ...commandFacts(commandLine(item.command), cwd, localPath(item.cwd)),
    output: clip(asString(item.aggregated_output) ?? ''),
    outcome: cutShort ? 'interrupted' : succeeded ? 'ok' : 'failed',
    ...(item.source === 'user_shell' && { byPerson: 'shared' }),
  };
}

function changeDiff(file: string, { type, content, unified_diff, move_path }: JsonObject): string[] {
  const text = asString(content) ?? '';
  if (type === 'add') return [headingLine('Add File', file), replacementDiff('', text)];
  if (type === 'delete') return [headingLine('Delete File', file), replacementDiff(text, '')];
  const moved = typeof move_path === 'string' ? headingLine('Move to', move_path) : '';
  return [headingLine('Update File', file), moved, hunksOf(asString(unified_diff) ?? '')];
}

export function editReport(item: JsonObject, cwd: string | null): Partial<ActionRow> {
  const changes = Object.entries(asObject(item.changes)).map(([file, change]) => ({
    file,
    change: asObject(change),
  }));
  const files = changes.flatMap(({ file, change }) => [file, asString(change.move_path) ?? file]);
  const diffs = changes.flatMap(({ file, change }) => changeDiff(file, change)).filter(Boolean);
  const failed = item.status === 'failed' || item.success === false;
  return {
    action: 'edit',
    ...(changes.length > 0 && { ...pathsOf(cwd, files), diff: clip(withoutLoneHeading(diffs.join('\n'))) }),
    outcome: item.status === 'declined' ? 'interrupted' : failed ? 'failed' : 'ok',
  };
}
