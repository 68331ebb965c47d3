// The keys of the Changes window.
import type { ChangedFile, Changes } from '../../../electron/api/model/changes.ts';
import { letterOf } from '../../../electron/api/model/keys.ts';
import { holdsCommand } from '../../host/keys.ts';
import { showOutcome } from '../../ui/flash.tsx';
import { useWindowEvent } from '../../ui/use-window-event.ts';
import { commentAt, openAt, revert, undoRevert } from './file-actions.ts';
import { linesOf } from './file-lines.ts';
import { HEADING, isTicked, moveCursor, sendComments, tick, useReview } from './review-store.ts';

function stepLine(files: readonly ChangedFile[], place: number, line: number, by: 1 | -1): void {
  const [file, next] = [files[place], files[place + by]];
  if (file && line + by >= HEADING && line + by < linesOf(file).length)
    moveCursor({ path: file.path, line: line + by });
  else if (next) moveCursor({ path: next.path, line: by > 0 ? HEADING : linesOf(next).length - 1 });
}

function actionFor(
  event: KeyboardEvent,
  { workspace, files, undo }: Changes,
): (() => void) | false | undefined {
  if (event.isComposing) return false;
  const target = event.target as Element;
  const key = letterOf(event);
  const hasCommand = holdsCommand(event);
  if (hasCommand && event.shiftKey && key === 'enter') return () => showOutcome(sendComments());
  if (target.matches('textarea') || event.altKey) return false;
  // The scope keeps its arrows, but a letter must not choose from it.
  if (target.matches('select') && key.startsWith('arrow')) return false;
  if (hasCommand && key === 'z') return undo !== null && !event.repeat && undoRevert;

  const { cursor, current, ticks } = useReview.getState();
  const place = Math.max(
    0,
    files.findIndex(({ path }) => path === current),
  );
  const file = files[place];
  if (!file) return false;
  if (hasCommand) return key === 'backspace' && !event.repeat && (() => revert(file));
  if (event.ctrlKey || event.metaKey) return false;
  const line = cursor?.path === file.path ? Math.min(cursor.line, linesOf(file).length - 1) : HEADING;
  const isInList = target.closest('.file-row') !== null;
  const stepFile = (by: number): void => {
    const next = files[place + by];
    if (next) moveCursor({ path: next.path, line: HEADING }, isInList ? 'scroll' : 'focus');
  };
  const step = (by: 1 | -1): void => (isInList ? stepFile(by) : stepLine(files, place, line, by));
  return new Map<string, (() => void) | false>([
    ['arrowdown', () => step(1)],
    ['arrowup', () => step(-1)],
    ['j', () => step(1)],
    ['k', () => step(-1)],
    ['n', () => stepFile(1)],
    ['p', () => stepFile(-1)],
    ['c', () => commentAt(file, line)],
    ['enter', target.matches('.review-line') && (() => commentAt(file, line))],
    ['o', () => openAt(workspace, file, line)],
    ['x', () => tick([file], !isTicked(file, ticks))],
  ]).get(key);
}

export function useReviewKeys(changes: Changes): void {
  useWindowEvent('keydown', (event) => {
    const action = actionFor(event, changes);
    if (!action) return;
    event.preventDefault();
    action();
  });
}
