// The sections that come from what was done, and from the project.
import type { Status } from '../../api/model/session.ts';
import { counted, type Entry, entry, type Material, sized } from './entries.ts';
import { openFailures } from './open-failures.ts';
import { code, fenced } from '../quoting.ts';
import { type Action, pathWithin } from '../state/working-state.ts';

const RECENT_ACTIONS = 15;
const DIFFS_PER_FILE = 3;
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

function pathIn(path: string, { session: { cwd }, quote }: Material): string {
  return code(quote.line(pathWithin(cwd, path), 300));
}

function described(
  { command, paths, input, tool, outcome, inconclusive, mark }: Action,
  material: Material,
): string {
  const { quote } = material;
  const subject = command ?? (paths.length === 0 ? input : undefined);
  const what = subject
    ? code(quote.line(subject, 200))
    : paths.map((path) => pathIn(path, material)).join(', ');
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

export function error(material: Material): Entry[] {
  const { session, messages, actions, quote } = material;
  const ending = ENDINGS[session.status];
  if (!ending) return [];
  const lastTurn = messages.at(-1)?.turn ?? 0;
  const cause = messages.findLast(({ role, turn }) => role === 'error' && turn === lastTurn)?.text;
  const unfinished = actions.filter(
    ({ turn, outcome }) => turn === lastTurn && /interrupted|running/.test(outcome),
  );
  return [
    entry(0, () => ending),
    ...(cause ? [sized(1, cause, [200, 2_000], (size) => fenced(quote.ends(cause, size)))] : []),
    ...unfinished.map((action) =>
      entry(1 + action.index, () => `- Unfinished: ${described(action, material)}`),
    ),
  ];
}

export function files(material: Material): Entry[] {
  const filesOf = (action: Action): string[] => (isEdit(action) ? action.paths : (action.changed ?? []));
  return grouped(material.actions, filesOf).map(([path, all], at) => {
    const name = (): string => `- ${pathIn(path, material)}`;
    const changes = all.filter(isEdit);
    if (changes.length === 0) return entry(at, name, () => `${name()} (through the shell)`);
    if (changes.some(({ withheld, paths }) => withheld && paths.length === 1))
      return entry(at, () => `${name()} (${WITHHELD})`);
    // An edit of several files has one diff, which is shown with the first.
    const shown = changes.filter(({ diff, paths }) => diff && paths[0] === path).slice(-DIFFS_PER_FILE);
    const withDiffs = (last: Action[], size: number) => (): string => {
      const diffs = last.map(({ diff = '' }) => material.quote.start(diff, size));
      const marks = [...new Set(last.flatMap(({ mark }) => mark ?? []))]
        .map((mark) => `, marked ${mark}`)
        .join('');
      const which = last.length < changes.length ? `last ${last.length} of ` : '';
      return `${name()} (${which}${counted(changes.length, 'edit')}${marks})\n${fenced(diffs.join('\n@@\n'), 'diff')}`;
    };
    if (shown.length === 0) return entry(at, name);
    const isSmall = shown.length === 1 && (shown[0]?.diff?.length ?? 0) <= 600;
    return entry(at, name, withDiffs(shown.slice(-1), 600), ...(isSmall ? [] : [withDiffs(shown, 6_000)]));
  });
}

export function failures(material: Material): Entry[] {
  const lastEdit = material.actions.findLast(isEdit)?.index ?? 0;
  return openFailures(material.actions, material.session.cwd).map((last) => {
    const { output, turn, index, withheld } = last;
    const title = (): string =>
      `- (turn ${turn}) ${described(last, material)}${lastEdit > index ? ', not run again since later edits' : ''}`;
    if (withheld) return entry(index, () => `${title()}: output withheld, as it names a private file`);
    if (!output?.trim()) return entry(index, title);
    const withLines = (lines: number) => (): string =>
      `${title()}\n${fenced(material.quote.telling(output, lines))}`;
    return entry(index, withLines(4), ...(output.trim().split('\n').length > 4 ? [withLines(20)] : []));
  });
}

export function discarded(material: Material): Entry[] {
  return material.rejected
    .map((action) => entry(action.index, () => `- ${described(action, material)}`))
    .reverse();
}

export function tools(material: Material): Entry[] {
  const { actions, quote } = material;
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
    entry(0, () => totals().join(', ')),
    ...chosen
      .map((action) => entry(action.index, () => `- #${action.index} ${described(action, material)}`))
      .reverse(),
  ];
}

export function project({ project: found, quote }: Material): Entry[] {
  if (!found) return [];
  const parts = [
    ['Git status', found.status.join('\n')],
    ['Last commits', found.commits.join('\n')],
    ['Tree', found.tree.join('\n')],
    ...found.memory.map(({ path, text }) => [code(quote.line(path, 200)), text]),
  ];
  return parts.flatMap(([label = '', text = ''], at) =>
    text.trim()
      ? sized(at, text, [400, 2_000, 8_000], (size) => `${label}:\n${fenced(quote.start(text, size))}`)
      : [],
  );
}
