import { FolderOutput, History, Info, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { Changes } from '../../../electron/api/model/changes.ts';
import { Button } from '../../ui/controls.tsx';
import { Notice } from '../../ui/notice.tsx';
import { undoRevert } from './file-actions.ts';

const NAMED_PATHS = 3;

/** What the list cannot know, and why. */
export function ChangesNotices({ changes, isWatched }: { changes: Changes; isWatched: boolean }): ReactNode {
  const { isRepository, files, leftOut, outside, undo } = changes;
  const why = !isRepository
    ? t('This folder is not in a git repository, so no snapshots are taken.')
    : isWatched
      ? t('Another program runs this session, so no snapshots are taken.')
      : files.some(({ source }) => source === 'transcript') && t('Some of these edits have no snapshot.');
  const paths = [...outside.slice(0, NAMED_PATHS), ...(outside.length > NAMED_PATHS ? ['…'] : [])].join(', ');
  return (
    <div className="changes-notices">
      {why && (
        <Notice
          icon={ScrollText}
          tone="info"
          text={`${why} ${t('Edits show as the transcript records them, and cannot be reverted. What commands changed may be missing.')}`}
        />
      )}
      {leftOut > 0 && (
        <Notice
          icon={Info}
          tone="info"
          text={t('Files that are not listed: {{total}}.', { total: leftOut })}
        />
      )}
      {paths && (
        <Notice
          icon={FolderOutput}
          tone="info"
          text={t('It also wrote outside this folder: {{paths}}', { paths })}
        />
      )}
      {undo && (
        <div className="revert-line" role="status">
          <History size={14} aria-hidden />
          <span className="truncate">
            {undo.of === 'revert'
              ? t('Reverted {{path}}', undo)
              : t('Undo replaced later edits to {{path}}', undo)}
          </span>
          <Button look="link" onClick={undoRevert}>
            {undo.of === 'revert' ? t('Undo') : t('Bring them back')}
          </Button>
        </div>
      )}
    </div>
  );
}
