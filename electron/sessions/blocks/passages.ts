// The searchable text of a session: what was typed, what was said and what was done, each in passages.
import type { ActionRow, Row } from '../../api/model/session.ts';
import { type Block, blockOf, keptBlocks, type TextKind } from './blocks.ts';

/** Ranking counts passages, so the kinds that say most about a session are cut finest. */
const PASSAGE_CHARS = { typed: 200, said: 1_500, done: 6_000 };

export const BETWEEN_ROWS = '\x1e';

/** Spacing is left as it is until a passage is shown, which few ever are. SQLite's LIKE stops at a NUL. */
function storedText(text: string): string {
  return text.replaceAll(BETWEEN_ROWS, ' ').replaceAll('\0', ' ').normalize();
}

function changedLines(diff: string): string {
  return diff.replace(/\n[^+\-\n].*/g, '').replace(/^[^+-].*/, '');
}

/** Other output is nine tenths of a history, and mostly the project's own files. */
function actionText({ action, command, path, paths, diff, output, outcome, byPerson }: ActionRow): string {
  const tells = outcome === 'failed' || (action === 'command' && byPerson);
  return [command, ...(paths ?? [path]), tells ? output : diff && changedLines(diff)]
    .filter(Boolean)
    .join(' ');
}

const KINDS: Partial<Record<Row['kind'], TextKind>> = {
  user: 'typed',
  assistant: 'said',
  error: 'said',
  action: 'done',
};

export function searchableText(row: Row): string {
  if (row.kind === 'action') return actionText(row);
  return row.kind !== 'compaction' && KINDS[row.kind] ? row.text : '';
}

function cut(rows: readonly Row[], kind: keyof typeof PASSAGE_CHARS, passages: Block[]): Block[] {
  let [lines, rowIds, chars]: [string[], string[], number] = [[], [], 0];
  const finish = (end?: number): void => {
    passages.push(blockOf(kind, passages.length, lines.join(BETWEEN_ROWS), rowIds, end));
    [lines, rowIds, chars] = [[], [], 0];
  };
  const start = passages.at(-1)?.end ?? 0;
  rows.slice(start).forEach((row, at) => {
    const line = KINDS[row.kind] === kind && storedText(searchableText(row));
    if (!line) return;
    lines.push(line);
    rowIds.push(row.id);
    chars += line.length;
    if (chars >= PASSAGE_CHARS[kind]) finish(start + at + 1);
  });
  if (lines.length > 0) finish();
  return passages;
}

/** With the passages of an earlier read, the `shared` first rows are not cut again. */
export function passagesOf(
  title: string | null,
  rows: readonly Row[],
  earlier: readonly Block[] = [],
  shared: number = 0,
): Block[] {
  return [
    ...(title ? [blockOf('title', 0, storedText(title))] : []),
    ...(['typed', 'said', 'done'] as const).flatMap((kind) =>
      cut(rows, kind, keptBlocks(earlier, kind, shared)),
    ),
  ];
}
