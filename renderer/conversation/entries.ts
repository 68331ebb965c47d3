// What a conversation lists: its rows, with each stretch of finished steps behind one line.
import { slashWordOf } from '../../electron/api/model/draft.ts';
import type { Row } from '../../electron/api/model/session.ts';
import { stretchesOf } from '../../electron/api/model/steps.ts';

export interface RowEntry {
  kind: 'row';
  row: Row;
  isOpen: boolean;
  /** It shows because the line of its steps is open. */
  isStep: boolean;
  /** A prompt, or the reply that a turn ends with. */
  isMessage: boolean;
  /** What a slash command printed, which the person is waiting to read. */
  isOutput: boolean;
}

export interface StepsEntry {
  kind: 'steps';
  /** The first of `rows`. */
  row: Row;
  rows: readonly Row[];
  isOpen: boolean;
}

export type Entry = RowEntry | StepsEntry;

/** What the person has opened or closed, by row id. */
export interface Choices {
  rows: ReadonlyMap<string, boolean>;
  /** By any row of the stretch, since loading more rows can move both of its ends. */
  steps: ReadonlyMap<string, boolean>;
  /** A row that was gone to. It and its steps are open until the person says otherwise. */
  shownId?: string;
  /** A row that was scrolled to, which shows as it did then. */
  topId?: string;
}

export const NO_CHOICES: Choices = { rows: new Map(), steps: new Map() };

export function toggled(choices: Choices, entry: Entry): Choices {
  if (entry.kind === 'row')
    return { ...choices, rows: new Map(choices.rows).set(entry.row.id, !entry.isOpen) };
  const steps = entry.rows.map(({ id }) => [id, !entry.isOpen] as const);
  return { ...choices, steps: new Map([...choices.steps, ...steps]) };
}

export function showing({ rows, steps }: Choices, shownId: string): Choices {
  const opened = (chosen: Choices['rows']): Choices['rows'] =>
    new Map([...chosen].filter(([, isOpen]) => isOpen));
  return { rows: opened(rows), steps: opened(steps), shownId };
}

/** It follows its command. Where the agent's file holds only one of the two, the other is a note of ours. */
function isCommandOutput(rows: readonly Row[], at: number): boolean {
  const [before, row] = [rows[at - 1], rows[at]];
  if (row?.kind !== 'system') return false;
  if ([before, row].some((one) => one?.id.startsWith('note-'))) return true;
  return (before?.kind === 'system' || before?.kind === 'user') && slashWordOf(before.text) !== undefined;
}

/** The first `finished` rows are of turns that are over. */
export function entriesOf(rows: readonly Row[], finished: number, choices: Choices): Entry[] {
  const { shownId, topId } = choices;
  const entries: Entry[] = [];
  const list = (start: number, end: number, isStep: boolean): void =>
    rows.slice(start, end).forEach((row, offset) => {
      const at = start + offset;
      // The person ran it to see its output.
      const isOpen =
        choices.rows.get(row.id) ?? (row.id === shownId || (row.kind === 'action' && !!row.byPerson));
      const next = rows[at + 1];
      const goesOn =
        next?.kind === 'thinking' ||
        next?.kind === 'assistant' ||
        (next?.kind === 'action' && !next.byPerson);
      const isMessage = row.kind === 'user' || (row.kind === 'assistant' && at < finished && !goesOn);
      entries.push({ kind: 'row', row, isOpen, isStep, isMessage, isOutput: isCommandOutput(rows, at) });
    });
  let listed = 0;
  for (const { start, end } of stretchesOf(rows.slice(0, finished))) {
    list(listed, start, false);
    const steps = rows.slice(start, end);
    const chosen = steps.find(({ id }) => choices.steps.has(id));
    const isOpen = chosen
      ? choices.steps.get(chosen.id) === true
      : steps.some(({ id }, at) => id === shownId || (id === topId && at > 0) || choices.rows.has(id));
    entries.push({ kind: 'steps', row: steps[0] as Row, rows: steps, isOpen });
    if (isOpen) list(start, end, true);
    listed = end;
  }
  list(listed, rows.length, false);
  return entries;
}

/** Where the turn that the rows end in begins, or -1 if that is before them. */
export function lastTurnStart(rows: readonly Row[]): number {
  return rows.findLastIndex((row) => row.kind === 'user' && !row.answers);
}
