// What a restore of files does, as windows and the CLI show it.
import { t } from '../language.ts';

export const MAX_SNAPSHOT_FILE_MIB = 20;

export interface FileChange {
  /** Relative to the top of the work tree. */
  path: string;
  kind: 'restored' | 'removed' | 'recreated';
}

export interface KeptFile {
  path: string;
  why:
    | 'others'
    | 'shared'
    | 'outside'
    | 'ignored'
    | 'repository'
    | 'large'
    | 'unreadable'
    | 'blocked'
    | 'changed'
    | 'unwritable';
}

export interface RestoreOutcome {
  changes: FileChange[];
  /** Left as they are. */
  kept: KeptFile[];
}

export interface RestorePreview extends RestoreOutcome {
  /** A unified diff from the present to the snapshot. */
  diff: string;
  diffIsPartial: boolean;
}

export interface UndoOutcome extends RestoreOutcome {
  /** It replaced work that exists nowhere else; one more undo brings that back. */
  savedEdits: boolean;
}

export function keptBecause(why: KeptFile['why']): string {
  const reasons: Record<KeptFile['why'], string> = {
    others: t('not changed by this Pickle'),
    shared: t('also changed outside this Pickle'),
    outside: t('outside its workspace'),
    ignored: t('ignored by git, then or now'),
    repository: t('a repository of its own'),
    large: t('larger than {{size}} MiB', { size: MAX_SNAPSHOT_FILE_MIB }),
    unreadable: t('could not be read'),
    blocked: t('something unsaved is in its way'),
    changed: t('changed during the restore'),
    unwritable: t('could not be written'),
  };
  return reasons[why];
}
