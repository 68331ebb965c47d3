// What can be done to a file, by pointer or by key.
import type { ChangedFile } from '../../../electron/api/model/changes.ts';
import { isCode } from '../../diff/lines.ts';
import { call } from '../../host/bridge.ts';
import { dismissFlash, showOutcome } from '../../ui/flash.tsx';
import { linesOf, numberAt } from './file-lines.ts';
import { addComment, id, useReview } from './review-store.ts';

export function openAt(workspace: string, file: ChangedFile, at: number): void {
  showOutcome(call('openInEditor', { path: `${workspace}/${file.path}`, line: numberAt(file, at) }));
}

export function revert({ path }: ChangedFile): void {
  dismissFlash();
  showOutcome(call('revertFile', { id, scope: useReview.getState().scope, path }));
}

export function undoRevert(): void {
  dismissFlash();
  showOutcome(call('undoRevert', { id }));
}

export function commentAt(file: ChangedFile, at: number): void {
  const line = linesOf(file)[at];
  if (line && isCode(line)) addComment(file.path, line);
}
