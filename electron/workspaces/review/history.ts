// What is known of each file that a Pickle wrote: from snapshots where they were taken, and else from its transcript.
import { isAbsolute, relative } from 'node:path';
import { filesChanged } from '../../agents/kit/describe.ts';
import type { ChangeTurn } from '../../api/model/changes.ts';
import { type EditedFile, editedFiles } from '../../api/model/edits.ts';
import type { ActionRow, Row } from '../../api/model/session.ts';
import { excerpt } from '../../api/wording/words.ts';
import { isWithin } from '../../base/paths.ts';
import { realPath } from '../roots.ts';
import { isSame, isSaved, readable, type TreePath, treePath } from '../snapshots/entry.ts';
import { aliasesAmong, nameFold, type Respell } from '../snapshots/scan/spellings.ts';
import { reverterFor, type Vault } from '../snapshots/vault/vault.ts';
import type { Step } from './own-part.ts';

const TURN_TEXT_CHARS = 80;

/** A Pickle, or a session that has no place in the dock. */
export interface Subject {
  id: string;
  cwd: string;
  rows: readonly Row[];
  /** The row that each of our queue items became. The item's id is the key of its snapshot. */
  receipts: Readonly<Record<string, string>>;
  /** What we sent before this time, we sent to the Pickle that this one is a copy of. */
  createdAt: number;
  /** Where its branch began, if it has a worktree to itself. */
  ownBranch?: { start: string; base: string | null };
}

/** Null outside the conversation: a turn that was rewound, a command of the person's, or a revert. */
type InTurn = { turn: number | null };
export type RecordedEdit = Pick<EditedFile, 'change' | 'diff'>;

export interface FileHistory {
  steps: (Step & InTurn)[];
  edits: (RecordedEdit & InTurn)[];
}

export interface History {
  files: Map<TreePath, FileHistory>;
  turns: ChangeTurn[];
  /** A steer belongs to the turn that it joined. */
  joined: Map<number, number>;
  outside: string[];
}

const editsOfRow = new WeakMap<ActionRow, [file: string, edit: RecordedEdit][]>();

function editsIn(row: ActionRow): [file: string, edit: RecordedEdit][] {
  const known = editsOfRow.get(row);
  if (known) return known;
  const parts = row.action === 'edit' ? editedFiles(row) : [];
  const edits = filesChanged([row]).map((file): [string, RecordedEdit] => {
    const isIt = (path?: string): boolean => file === path || file.endsWith(`/${path?.replace(/^\.\//, '')}`);
    const part = parts.find(({ path }) => isIt(path));
    if (part?.movedTo) return [realPath(file), { change: 'deleted', diff: '' }];
    const moved = parts.find(({ movedTo }) => movedTo && isIt(movedTo));
    const { change = 'changed', diff = '' } = moved ? { ...moved, change: 'added' as const } : (part ?? {});
    return [realPath(file), { change, diff }];
  });
  editsOfRow.set(row, edits);
  return edits;
}

export function historyOf(
  { id, rows, receipts, createdAt, ownBranch }: Subject,
  root: string,
  respell: Respell,
  vault?: Vault,
): History {
  const snapshots = vault?.turnsOf(id) ?? [];
  const saved = new Set(snapshots.map(({ key }) => key));
  const keys = new Map(Object.entries(receipts).map(([key, rowId]) => [rowId, key]));
  const turns: (ChangeTurn & { isSaved: boolean; actions: ActionRow[] })[] = [];
  const joined = new Map<number, number>();
  const turnOfKey = new Map<string, number>();
  let [number, isInherited] = [0, false];
  for (const row of rows) {
    const key = keys.get(row.id);
    const turn = turns.at(-1);
    const isSaved = key !== undefined && saved.has(key);
    if (row.kind === 'user') {
      number++;
      isInherited = key !== undefined && !isSaved && (row.at ?? Infinity) < createdAt;
      const joins = row.answers !== undefined || (key !== undefined && !isSaved && turn?.isSaved === true);
      if (turn && joins) joined.set(number, turn.number);
      else turns.push({ number, text: excerpt(row.text, TURN_TEXT_CHARS), files: 0, isSaved, actions: [] });
    } else if (row.kind === 'action') {
      if (!turn) turns.push({ number, text: '', files: 0, isSaved, actions: [row] });
      else if (!isInherited) turn.actions.push(row);
      continue;
    }
    if (key) turnOfKey.set(key, turns.at(-1)?.number ?? 0);
  }

  const files = new Map<TreePath, FileHistory>();
  const outside = new Set<string>();
  const at = (path: TreePath): FileHistory => {
    const history = files.get(path) ?? { steps: [], edits: [] };
    files.set(path, history);
    return history;
  };
  const seen = new Set<string>();
  const fold = nameFold(root);
  const changes = vault?.changes.since(0, id, reverterFor(id)) ?? [];
  const aliases = aliasesAmong(
    root,
    changes.map(({ path }) => path),
  );
  let latest = -1;
  for (const { owner, snapshot, path: logged, before, after, resets } of changes) {
    // A restore takes back a change of case but leaves git's index alone, so snapshots go on using the new name.
    const isStale = owner === id && before && files.get(logged)?.steps.at(-1)?.after === null;
    const path = (isStale && aliases.get(logged)) || logged;
    while ((snapshots[latest + 1]?.id ?? Infinity) <= snapshot) latest++;
    const turn = (owner === id ? turnOfKey.get(snapshots[latest]?.key ?? '') : null) ?? null;
    if (before?.kind === 'outside') outside.add(readable(path));
    // Ignored files that a command wrote are what it built.
    else if (before?.kind !== 'ignored' && after?.kind !== 'ignored') {
      seen.add(`${turn} ${fold(readable(path))}`);
      const isIdle = owner === id && isSame(before, after) && (!before || isSaved(before));
      // On its own branch a revert takes back other people's lines too, which is no change of the Pickle's.
      if (!isIdle)
        at(path).steps.push({ turn, before: ownBranch && owner !== id ? after : before, after, resets });
    }
  }

  const roots = [root, ...(vault?.roots ?? [])];
  for (const { number: turn, isSaved: wasWatched, actions } of turns) {
    // Snapshots know better what a command wrote. An edit can have slipped past them.
    for (const row of actions.filter(({ action }) => action === 'edit' || !wasWatched)) {
      for (const [file, edit] of editsIn(row)) {
        const then = roots.find((one) => isWithin(one, file));
        if (!isAbsolute(file) || !then || file === then || file.includes('/.git/')) {
          if (row.action === 'edit') outside.add(file);
          continue;
        }
        const path = respell(treePath(relative(then, file)));
        if (!seen.has(`${turn} ${fold(readable(path))}`)) at(path).edits.push({ ...edit, turn });
      }
    }
  }

  const counts = Map.groupBy(
    [...files.values()].flatMap(({ steps, edits }) => [
      ...new Set([...steps, ...edits].map(({ turn }) => turn)),
    ]),
    (turn) => turn,
  );
  return {
    files,
    turns: turns
      .filter((turn) => turn.number > 0)
      .map((turn) => ({ number: turn.number, text: turn.text, files: counts.get(turn.number)?.length ?? 0 })),
    joined,
    outside: [...outside].sort(),
  };
}
