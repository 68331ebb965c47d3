import { AlertDialog } from '@base-ui/react/alert-dialog';
import type { ReactNode } from 'react';
import { phrase, say, t } from '../../electron/api/language.ts';
import { type Holdings, holdsNothing, type Worktree } from '../../electron/api/model/worktrees.ts';
import { holdingKinds } from '../../electron/api/wording/worktree-words.ts';
import { call } from '../host/bridge.ts';
import { useCall } from '../host/use-call.ts';
import { focusAfterPopup } from '../ui/caret.ts';
import { Button } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import './worktrees.css';

const LISTED = 50;

export function HoldingsList({ holds }: { holds: Holdings }): ReactNode {
  return holdingKinds(holds).map(([label, names]) => (
    <div key={label} className="holding">
      <strong>{label}</strong>
      <p className="plain-text mono muted">
        {[...names.slice(0, LISTED), ...(names.length > LISTED ? ['…'] : [])].join('\n')}
      </p>
    </div>
  ));
}

interface RemoveProps {
  worktree: Worktree;
  onClose: () => void;
  onRemoved: () => void;
}

/** Looks afresh at what the worktree holds. The host discards only what was shown here. */
export function RemoveDialog({ worktree: { path, branch }, onClose, onRemoved }: RemoveProps): ReactNode {
  const { value: holds, failure } = useCall('worktreeHoldings', { id: path });
  const discard = holds !== undefined && !holdsNothing(holds);
  const remove = (): void =>
    showOutcome(
      call('removeWorktree', { id: path, discard, seen: holds }).finally(onRemoved),
      phrase('The worktree was removed.'),
    );
  const outlook = discard
    ? t('This is nowhere else, and would be lost for good:')
    : t('Nothing would be lost. The conversation stays.');
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="backdrop" />
        <AlertDialog.Popup className="dialog" finalFocus={focusAfterPopup}>
          <AlertDialog.Title>{t('Remove this worktree?')}</AlertDialog.Title>
          <AlertDialog.Description className="muted">
            <span className="mono worktree-name">{branch}</span>
            {holds ? outlook : failure ? say(failure) : t('Looking at what it holds…')}
          </AlertDialog.Description>
          {discard && (
            <div className="holdings" tabIndex={0} role="group" aria-label={t('What would be lost')}>
              <HoldingsList holds={holds} />
            </div>
          )}
          <div className="button-row">
            <AlertDialog.Close render={<Button autoFocus />}>{t('Cancel')}</AlertDialog.Close>
            <AlertDialog.Close render={<Button look="danger" disabled={!holds} />} onClick={remove}>
              {discard ? t('Discard and remove') : t('Remove')}
            </AlertDialog.Close>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
