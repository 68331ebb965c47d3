import { History } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { keptBecause, type RestorePreview } from '../../../electron/api/model/file-restore.ts';
import { t } from '../../../electron/api/language.ts';
import { DiffView } from '../../diff/diff-view.tsx';
import { call } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { Notice } from '../../ui/notice.tsx';
import { PathText } from '../../ui/path-text.tsx';
import { id } from './card-store.ts';

const LISTED_FILES = 50;

/** What restoring the files to before a message would do. */
export function FileRestorePreview({ messageId }: { messageId: string }): ReactNode {
  const [preview, setPreview] = useState<RestorePreview | null>();
  useEffect(() => showOutcome(call('previewFiles', { id, messageId }).then(setPreview)), [messageId]);
  if (preview === undefined) return <p className="muted">{t('Comparing the files…')}</p>;
  if (preview === null)
    return <p className="muted">{t('There is no snapshot of the files from before that message.')}</p>;
  const { changes, kept, diff, diffIsPartial } = preview;
  const kinds = {
    restored: t('will be restored'),
    removed: t('will be removed'),
    recreated: t('will be recreated'),
  };
  return (
    <div className="file-preview" tabIndex={0}>
      {changes.length === 0 && (
        <p className="muted">{t('There is no change of this Pickle’s to take back.')}</p>
      )}
      <ul className="file-changes">
        {changes.slice(0, LISTED_FILES).map(({ path, kind }) => (
          <li key={path}>
            <PathText className="mono">{path}</PathText>
            <span className="muted">{kinds[kind]}</span>
          </li>
        ))}
        {kept.slice(0, LISTED_FILES).map(({ path, why }) => (
          <li key={path}>
            <PathText className="mono">{path}</PathText>
            <span className="muted">{t('left alone: {{why}}', { why: keptBecause(why) })}</span>
          </li>
        ))}
      </ul>
      {diff && <DiffView diff={diff} hasHeaders />}
      {(diffIsPartial || changes.length > LISTED_FILES) && (
        <p className="muted">
          {t('Only a part is shown. Files changed in all: {{total}}.', { total: changes.length })}
        </p>
      )}
    </div>
  );
}

export function UndoRestoreNotice(): ReactNode {
  return (
    <Notice icon={History} tone="info" text={t('The files as they were before the restore are saved.')}>
      <Button onClick={() => showOutcome(call('undoFiles', { id }))}>{t('Undo file restore')}</Button>
    </Notice>
  );
}
