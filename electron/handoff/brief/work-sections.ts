// The sections that come from what was done, and from the project.
import type { Status } from '../../api/model/session.ts';
import { absolutePath } from '../../agents/kit/rows.ts';
import { removalsOf } from '../../base/commands/shell-writes.ts';
import { isRejected } from './curation-profiles.ts';
import { counted } from '../../api/wording/words.ts';
import { type BriefInput, type Entry, fixed, type Layer } from './entry.ts';
import { isFinished } from './state-sections.ts';
import { openFailures } from './open-failures.ts';
import { code, fenced } from '../../base/markdown.ts';
import { type Action, pathWithin } from '../state/working-state.ts';

const RECENT_ACTIONS = 15;
/** Of an unfinished turn: they show how far it got. */
const LAST_ACTIONS = 4;
const DIFFS_PER_FILE = 3;
const DIFF_CHARS = { short: 600, full: 6_000 };
const OUTPUT_LINES = { short: 4, full: 20 };
const WITHHELD = 'private file, content withheld';

const ENDINGS: Partial<Record<Status, string>> = {
  limited: 'The agent hit a rate or usage limit. That is no fault in the work.',
  failed: 'The last turn ended in an error.',
  stopped: 'The person stopped the last turn.',
  interrupted: 'The agent’s process ended in the middle of the last turn.',
  running: 'The agent was still at work when this was written, and may have changed more since.',
  compacting: 'The agent was compacting its context when this was written.',
  waiting: 'The agent was waiting for the person’s answer.',
};

function pathIn(path: string, { session: { cwd }, quote }: BriefInput): string {
  return code(quote.line(pathWithin(cwd, path), 300));
}

function described(
  { command, paths, input: args, tool, outcome, inconclusive, mark }: Action,
  input: BriefInput,
): string {
  const { quote } = input;
  const subject = command ?? (paths.length === 0 ? args : undefined);
  const what = subject
    ? code(quote.script(subject, 200))
    : paths.map((path) => pathIn(path, input)).join(', ');
  const notes = [
    ...(inconclusive ? ['result not shown'] : outcome === 'ok' ? [] : [outcome]),
    ...(mark ? [`marked ${mark}`] : []),
  ];
  return `${quote.line(tool, 60)} ${what}`.trim() + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
}

function isEdit({ kind, outcome }: Action): boolean {
  return kind === 'edit' && outcome === 'ok';
}

function grouped(actions: Action[], keysOf: (action: Action) => string[]): [string, Action[]][] {
  const groups = new Map<string, Action[]>();
  for (const action of actions) {
    for (const key of keysOf(action)) {
      const group = groups.get(key) ?? [];
      group.push(action);
      groups.set(key, group);
    }
  }
  const lastIndex = ([, group]: [string, Action[]]): number => group.at(-1)?.index ?? 0;
  return [...groups].sort((a, b) => lastIndex(b) - lastIndex(a));
}

export function error(input: BriefInput): Entry[] {
  const { session, messages, included, quote } = input;
  const ending = ENDINGS[session.status];
  if (!ending) return [];
  const lastTurn = messages.at(-1)?.turn ?? 0;
  const cause = messages.findLast(({ role, turn }) => role === 'error' && turn === lastTurn)?.text;
  const unfinished = included
    .slice(-LAST_ACTIONS)
    .filter(({ turn, outcome }) => turn === lastTurn && /interrupted|running/.test(outcome));
  return [
    fixed(0, () => ending),
    ...(cause
      ? [
          {
            position: 1,
            fullSize: cause.length,
            write: (size: number) => fenced(quote.ends(cause, Math.min(size, 2_000))),
          },
        ]
      : []),
    ...unfinished.map((action) => fixed(1 + action.index, () => `- Unfinished: ${described(action, input)}`)),
  ];
}

/** The files stay changed, so a mark only warns. */
function warning(changes: Action[]): string[] {
  const marks = [...new Set(changes.filter(isRejected).map(({ mark }) => mark))];
  return marks.length > 0
    ? [`the person marked a change to it ${marks.join(' and ')}: check it before you build on it`]
    : [];
}

function changedFile(path: string, changes: Action[], position: number, input: BriefInput): Entry {
  const name = (...notes: string[]): string => {
    const all = [...notes, ...warning(changes)];
    return `- ${pathIn(path, input)}${all.length > 0 ? ` (${all.join('; ')})` : ''}`;
  };
  const { command, cwd = input.session.cwd } = changes.at(-1) ?? {};
  if (command && removalsOf(command).some((name) => absolutePath(cwd, name) === path))
    return fixed(position, () => name('removed or moved'));
  const edits = changes.filter(isEdit);
  if (edits.length === 0) return fixed(position, () => name('through the shell'));
  if (edits.some(({ withheld, paths }) => withheld && paths.length === 1))
    return fixed(position, () => name(WITHHELD));
  // An edit of several files has one diff, which is shown with the first.
  const shown = edits
    .filter((edit) => input.admitted.has(edit) && edit.diff && edit.paths[0] === path)
    .slice(-DIFFS_PER_FILE);
  const write = (maxChars: number): string => {
    if (maxChars === 0 || shown.length === 0) return name();
    const last = maxChars > DIFF_CHARS.short ? shown : shown.slice(-1);
    const diffs = last.map(({ diff = '' }) => input.quote.start(diff, Math.min(maxChars, DIFF_CHARS.full)));
    const which = last.length < edits.length ? `${last.length} of ` : '';
    return `${name(which + counted(edits.length, 'edit'))}\n${fenced(diffs.join('\n@@\n'), 'diff')}`;
  };
  return { position, fullSize: shown.length > 1 ? DIFF_CHARS.full : (shown[0]?.diff?.length ?? 0), write };
}

export function files(input: BriefInput): Entry[] {
  const filesOf = (action: Action): string[] => (isEdit(action) ? action.paths : (action.changed ?? []));
  // Scratch files and the agent's own notes lie outside the project.
  const isOutside = ([path]: [string, Action[]]): number =>
    Number(pathWithin(input.session.cwd, path) === path);
  const own = grouped(input.included, filesOf)
    .sort((a, b) => isOutside(a) - isOutside(b))
    .map(([path, changes], at) => changedFile(path, changes, at, input));
  const delegated = (input.changedBySubagents ?? []).map((path, at) =>
    fixed(own.length + at, () => `- ${pathIn(path, input)} (by a subagent)`),
  );
  return [...own, ...delegated];
}

export function failures(input: BriefInput): Entry[] {
  const lastEdit = input.actions.findLast(isEdit)?.index ?? 0;
  const open = openFailures(input.actions, input.session.cwd).filter(({ action }) =>
    input.included.includes(action),
  );
  return open.map(({ action, wasRetried }) => {
    const { output, turn, index, withheld, cwd } = action;
    const since = wasRetried
      ? ', run again since with no clear result'
      : lastEdit > index
        ? ', not run again since later edits'
        : '';
    const title = (): string =>
      `- (turn ${turn}) ${described(action, input)}${cwd ? ` in ${pathIn(cwd, input)}` : ''}${since}`;
    if (withheld) return fixed(index, () => `${title()}: output withheld, as it names a private file`);
    if (!output?.trim() || !input.admitted.has(action)) return fixed(index, title);
    const write = (maxChars: number): string =>
      `${title()}\n${fenced(input.quote.errorLines(output, maxChars < Infinity ? OUTPUT_LINES.short : OUTPUT_LINES.full))}`;
    return {
      position: index,
      fullSize: output.trim().split('\n').length > OUTPUT_LINES.short ? Infinity : 0,
      write,
    };
  });
}

export function discarded(input: BriefInput): Entry[] {
  return input.rejected.map((action) => fixed(action.index, () => `- ${described(action, input)}`)).reverse();
}

export function tools(input: BriefInput): Entry[] {
  const { admitted, quote } = input;
  const actions = [...admitted];
  if (actions.length === 0) return [];
  const totals = (): string[] =>
    grouped(actions, ({ tool }) => [tool])
      .slice(0, 20)
      .map(([tool, uses]) => `${quote.line(tool, 60)} ×${uses.length}`);
  // What the person confirmed is worth more than what merely came last.
  const chosen = actions.filter(
    ({ mark }, at) => mark === 'confirmed' || at >= actions.length - RECENT_ACTIONS,
  );
  return [
    fixed(0, () => totals().join(', ')),
    ...chosen.reverse().map((action, age): Entry => ({
      ...fixed(action.index, () => `- #${action.index} ${described(action, input)}`),
      layer: age < LAST_ACTIONS && !isFinished(input) ? 'lastActions' : 'tools',
    })),
  ];
}

export function project({ project: found, quote }: BriefInput): Entry[] {
  if (!found) return [];
  const parts: [Layer, label: string, text: string][] = [
    ['project', 'Git status', found.status.join('\n')],
    ['project', 'Last commits', found.commits.join('\n')],
    ...found.memory.map(({ path, text }): [Layer, string, string] => [
      'memory',
      code(quote.line(path, 200)),
      text,
    ]),
    ['memory', 'Tree', found.tree.join('\n')],
  ];
  return parts.flatMap(([layer, label, text], position) => {
    const write = (maxChars: number): string =>
      `${label}:\n${fenced(quote.start(text, Math.min(maxChars, 8_000)))}`;
    return text.trim() ? { position, layer, fullSize: text.length, write } : [];
  });
}
