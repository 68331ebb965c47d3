import { GitFork, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isBusy } from '../../../electron/api/model/availability.ts';
import { phrase, t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { excerpt } from '../../../electron/api/wording/words.ts';
import { call } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { announce, showOutcome } from '../../ui/flash.tsx';
import { relativeTime } from '../../ui/time.ts';
import { id, offerBranches, useCard } from './card-store.ts';

/** Sync cannot choose between two branches that both have messages, so it asks. */
export async function syncOrOfferBranches(): Promise<void> {
  const before = await call('history', { id });
  await call('sync', { id });
  const { points, branches } = await call('history', { id });
  const moved = points.at(-1)?.id !== before.points.at(-1)?.id;
  offerBranches(moved ? [] : branches);
  if (moved || branches.length === 0) announce(phrase('Synced'));
}

/** Not a dialog: it arrives while the person may be typing, and a Return must not switch anything. */
export function BranchOffer({ pickle }: { pickle: PickleSummary }): ReactNode {
  const branches = useCard((store) => store.offeredBranches);
  if (branches.length === 0) return null;
  const take = (branchId: string): void =>
    showOutcome(call('switchBranch', { id, branchId }).then(() => offerBranches([])));
  return (
    <div className="notice branch-offer" role="status">
      <GitFork size={15} aria-hidden />
      <div className="spacer">
        <strong>{t('Synced. Go back to an earlier branch?')}</strong>
        <p>
          {t('This one is kept.')} {isBusy(pickle.status) && t('The running turn is stopped first.')}
        </p>
        <ul aria-label={t('Earlier branches')}>
          {branches.map(({ id: branchId, text, at }) => (
            <li key={branchId}>
              <span className="spacer truncate">{excerpt(text, 120) || t('(image)')}</span>
              <time className="muted">{relativeTime(at)}</time>
              <Button onClick={() => take(branchId)}>{t('Switch branch')}</Button>
            </li>
          ))}
        </ul>
      </div>
      <IconButton icon={X} label={t('Dismiss')} onClick={() => offerBranches([])} />
    </div>
  );
}
