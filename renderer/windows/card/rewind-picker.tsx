import { Dialog } from '@base-ui/react/dialog';
import { type ReactNode, useEffect, useState } from 'react';
import { isBusy } from '../../../electron/api/model/availability.ts';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary, RewindPoint } from '../../../electron/api/model/pickle.ts';
import type { EarlierBranch } from '../../../electron/api/model/session.ts';
import { excerpt } from '../../../electron/api/wording/words.ts';
import { call } from '../../host/bridge.ts';
import { focusAfterPopup } from '../../ui/caret.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome, showFailure } from '../../ui/flash.tsx';
import { relativeTime } from '../../ui/time.ts';
import { id, pickRewind } from './card-store.ts';
import { FileRestorePreview } from './file-restore.tsx';

interface History {
  points: RewindPoint[];
  branches: EarlierBranch[];
}

function Choices({
  history: { points, branches },
  pickle,
}: {
  history: History;
  pickle: PickleSummary;
}): ReactNode {
  const running = isBusy(pickle.status);
  const isFinal = !pickle.capabilities?.branches;
  const current = points.at(-1)?.id;
  const [chosen, setChosen] = useState(current ?? branches[0]?.id);
  const [files, setFiles] = useState(false);
  // The list gives up room to the preview.
  useEffect(() => {
    document.querySelector('.choice:has(:checked)')?.scrollIntoView({ block: 'nearest' });
  }, [files]);
  const isBranch = branches.some((branch) => branch.id === chosen);

  const confirm = (): void => {
    if (chosen === undefined) return;
    pickRewind(false);
    showOutcome(
      isBranch
        ? call('switchBranch', { id, branchId: chosen })
        : call('rewind', { id, messageId: chosen, files }),
    );
  };
  const choice = ({ id: value, text, at }: RewindPoint, tag: string): ReactNode => (
    <label key={value} className="choice">
      <input
        type="radio"
        name="place"
        checked={value === chosen}
        autoFocus={value === chosen}
        onChange={() => setChosen(value)}
      />
      <span className="truncate">{excerpt(text, 120) || t('(image)')}</span>
      {tag && <span className="tag">{tag}</span>}
      <time>{relativeTime(at)}</time>
    </label>
  );

  return (
    <>
      <Dialog.Description className="muted" data-warns={running || isFinal}>
        {isBranch
          ? t('Continue from the end of that branch. This one is kept.')
          : isFinal
            ? t(
                'The message returns to the composer. What came after it cannot be brought back into this conversation.',
              )
            : t(
                'The message returns to the composer. What came after it is kept, and you can go back to it.',
              )}{' '}
        {running && t('The running turn is stopped first.')}
      </Dialog.Description>
      <div
        className="choices"
        role="radiogroup"
        aria-label={t('Rewind message')}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          // Otherwise it would go on into the composer, which gets the focus back.
          event.preventDefault();
          confirm();
        }}
      >
        {points.map((point) => choice(point, point.id === current ? t('Current') : ''))}
        {points.length === 0 && <p className="muted">{t('No messages yet.')}</p>}
        {branches.length > 0 && <h3>{t('EARLIER BRANCHES')}</h3>}
        {branches.map((branch) =>
          choice(branch, branch.prompts > 1 ? t('{{prompts}} messages', { prompts: branch.prompts }) : ''),
        )}
      </div>
      {!isBranch && chosen !== undefined && (
        <>
          <label className="also-files">
            <input type="checkbox" checked={files} onChange={({ target }) => setFiles(target.checked)} />
            {t('Also restore files')}
          </label>
          {files && <FileRestorePreview key={chosen} messageId={chosen} />}
        </>
      )}
      <div className="button-row">
        <Dialog.Close render={<Button />}>{t('Cancel')}</Dialog.Close>
        <Button look="primary" disabled={chosen === undefined} onClick={confirm}>
          {isBranch ? t('Switch branch') : t('Rewind')}
        </Button>
      </div>
    </>
  );
}

export function RewindPicker({ pickle }: { pickle: PickleSummary }): ReactNode {
  const [history, setHistory] = useState<History>();
  useEffect(() => {
    call('history', { id }).then(setHistory, (error: unknown) => {
      pickRewind(false);
      showFailure(error);
    });
  }, []);
  if (!history) return null;
  return (
    <Dialog.Root open onOpenChange={pickRewind}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup
          className="dialog"
          initialFocus={() => document.querySelector<HTMLElement>('.choice :checked') ?? true}
          finalFocus={focusAfterPopup}
        >
          <Dialog.Title>{t('Rewind message')}</Dialog.Title>
          <Choices history={history} pickle={pickle} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
