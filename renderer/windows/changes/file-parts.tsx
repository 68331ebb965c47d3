import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { ChangedFile } from '../../../electron/api/model/changes.ts';
import { spelledOut } from '../../../electron/api/wording/question-words.ts';

export function StatusMark({ file: { status } }: { file: ChangedFile }): ReactNode {
  const labels = { added: t('Added'), modified: t('Modified'), deleted: t('Deleted'), renamed: t('Renamed') };
  return (
    <span
      className="file-status"
      data-change={status}
      role="img"
      aria-label={labels[status]}
      title={labels[status]}
    >
      {status.charAt(0).toUpperCase()}
    </span>
  );
}

/** The name first, because in a narrow list it is the folder that is cut short. */
export function FileName({ file: { path } }: { file: ChangedFile }): ReactNode {
  const cut = path.lastIndexOf('/');
  return (
    <span className="truncate file-name">
      {spelledOut(path.slice(cut + 1))}{' '}
      {cut > 0 && <span className="muted">{spelledOut(path.slice(0, cut))}</span>}
    </span>
  );
}
