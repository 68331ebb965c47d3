import { CircleAlert } from 'lucide-react';
import { type ReactNode, useCallback, useLayoutEffect, useRef } from 'react';
import { say, t } from '../../../electron/api/language.ts';
import type { Changes, ChangeScope } from '../../../electron/api/model/changes.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { commitSubject } from '../../../electron/api/wording/titles.ts';
import { call } from '../../host/bridge.ts';
import { usePickle } from '../../host/host-store.ts';
import { commandKey } from '../../host/keys.ts';
import { useLiveChanges } from '../../host/use-live-changes.ts';
import { LETTER_KEYS } from '../../ui/caret.ts';
import { Button } from '../../ui/controls.tsx';
import { FlashLine } from '../../ui/flash.tsx';
import { Notice } from '../../ui/notice.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { ChangesHeader } from './changes-header.tsx';
import { ChangesNotices } from './changes-notices.tsx';
import { CommitPanel } from './commit-panel.tsx';
import { DiffPane } from './diff-pane.tsx';
import { ErrandPanel } from './errand.tsx';
import { FileList } from './file-list.tsx';
import {
  chooseScope,
  HEADING,
  id,
  loadDraft,
  moveCursor,
  renumberComments,
  useReview,
} from './review-store.ts';
import { useReviewKeys } from './use-review-keys.ts';
import './changes.css';

type Shown = Changes & { scope: ChangeScope };

/** A file that is as it was keeps its identity, and with it its parsed and coloured lines. */
async function askAfter(last: Shown | undefined, scope: ChangeScope): Promise<Shown> {
  const changes = await call('changes', {
    id,
    scope,
    seen: last?.scope === scope ? last.revision : undefined,
  });
  if (!changes) return { ...(last as Shown) };
  const known = new Map(last?.files.map((file) => [file.path, file]));
  const files = changes.files.map((file) => {
    const old = known.get(file.path);
    const isSame =
      old?.diff === file.diff &&
      JSON.stringify({ ...old, diff: '' }) === JSON.stringify({ ...file, diff: '' });
    return isSame ? old : file;
  });
  return { ...changes, files, scope };
}

// Asked as the page loads, so that the host compares the files while the first frame is drawn.
let early: Promise<Shown> | undefined = askAfter(undefined, 'all');
early.catch(() => undefined);

function nextAnswer(last: Shown | undefined, scope: ChangeScope): Promise<Shown> {
  const answer = (scope === 'all' ? early : undefined) ?? askAfter(last, scope);
  early = undefined;
  return answer;
}

function NoChanges({ scope }: { scope: ChangeScope }): ReactNode {
  if (scope === 'all') {
    return (
      <div className="empty-state">
        <strong>{t('No changes')}</strong>
        {t('What this Pickle changes shows here as it works.')}
      </div>
    );
  }
  return (
    <div className="empty-state">
      <strong>{scope === 'uncommitted' ? t('Nothing left to commit') : t('No changes in this turn')}</strong>
      <Button onClick={() => chooseScope('all')}>{t('Show all changes')}</Button>
    </div>
  );
}

function KeyHints(): ReactNode {
  const hints = [
    ['↑ ↓', t('Line')],
    ['N P', t('File')],
    ['C', t('Comment')],
    ['O', t('Open in editor')],
    ['X', t('Choose for commit')],
    [commandKey('⌫'), t('Revert')],
  ];
  return (
    <p className="key-hints">
      {hints.map(([keys, action]) => (
        <span key={keys}>
          <kbd>{keys}</kbd> {action}
        </span>
      ))}
    </p>
  );
}

function Review({ changes, pickle }: { changes: Shown; pickle?: PickleSummary }): ReactNode {
  const { files, scope, isRepository } = changes;
  const isTurn = typeof scope === 'number';
  useReviewKeys(changes);
  useLayoutEffect(() => (isTurn ? undefined : renumberComments(files)), [files, isTurn]);
  // The cursor is always on a file that is there: at first, and once its file has been reverted or committed.
  useLayoutEffect(() => {
    const { cursor } = useReview.getState();
    const file = files.find(({ path }) => path >= (cursor?.path ?? '')) ?? files.at(-1);
    if (file && file.path !== cursor?.path)
      moveCursor(
        { path: file.path, line: HEADING },
        document.activeElement === document.body ? 'focus' : null,
      );
  }, [files]);
  return (
    <>
      <div className="changes-side">
        <FileList files={files} canTick={isRepository && !isTurn} />
        {isRepository && (
          <CommitPanel changes={changes} isTurn={isTurn} suggested={commitSubject(pickle?.title ?? '')} />
        )}
      </div>
      <div className="changes-main">
        <ChangesNotices changes={changes} isWatched={pickle?.driven !== true} />
        <DiffPane key={scope} changes={changes} empty={<NoChanges scope={scope} />} />
        <FlashLine />
        <ErrandPanel />
        <KeyHints />
      </div>
    </>
  );
}

export function ChangesWindow(): ReactNode {
  const pickle = usePickle(id);
  const scope = useReview((state) => state.scope);
  const last = useRef<Shown>(undefined);
  const ask = useCallback(async () => (last.current = await nextAnswer(last.current, scope)), [scope]);
  const live = useLiveChanges(id, ask);
  const draft = useAnswer(loadDraft);
  const { failure, retry } = draft.failure ? draft : live;
  const changes = draft.value && live.value;
  return (
    <main className="changes" {...LETTER_KEYS}>
      <title>{[t('Changes'), pickle?.title].filter(Boolean).join(' — ')}</title>
      <ChangesHeader pickle={pickle} changes={changes} />
      {failure && (
        <Notice
          icon={CircleAlert}
          tone="error"
          title={t('The changes could not be read')}
          text={say(failure)}
        >
          <Button onClick={retry}>{t('Try again')}</Button>
        </Notice>
      )}
      {changes && <Review changes={changes} pickle={pickle} />}
      {!changes && !failure && (
        <p className="empty-state" role="status">
          {t('Comparing the files…')}
        </p>
      )}
    </main>
  );
}
