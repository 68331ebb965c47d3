// What a card says of its worktree, or of the checkout that it shares.
import { FolderGit2, FolderX, GitMerge } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../electron/api/language.ts';
import type { CardState, PickleSummary } from '../../electron/api/model/pickle.ts';
import { type MergeState, type Worktree, WORKTREE_PATH } from '../../electron/api/model/worktrees.ts';
import { excerpt } from '../../electron/api/wording/words.ts';
import { commitCount, firstFew } from '../../electron/api/wording/worktree-words.ts';
import { call } from '../host/bridge.ts';
import { useCall } from '../host/use-call.ts';
import { Button } from '../ui/controls.tsx';
import { Notice } from '../ui/notice.tsx';
import { usePolls } from '../ui/use-polls.ts';
import { merge, useCardWorktree, worktreeChanged } from './card-worktree.ts';
import { ChorePanel } from './chore-panel.tsx';
import { RemoveDialog } from './remove-dialog.tsx';
import { SlowButton } from './slow-button.tsx';

/** Commits and a removal by hand come from other programs, which tell nobody. */
const POLL_MS = 3000;
const OUTPUT_POLL_MS = 300;
const TITLE_CHARS = 48;

interface CardProps {
  pickle: PickleSummary;
  card: CardState;
  /** The card's other notices, which give way to one that says more. */
  children: ReactNode;
}

function Gone({ id, worktree: { state, branch } }: { id: string; worktree: Worktree }): ReactNode {
  return (
    <Notice
      icon={FolderX}
      tone={state === 'missing' ? 'held' : 'info'}
      title={state === 'missing' ? t('Its worktree’s folder is gone') : t('Its worktree was removed')}
      text={t('To go on here, make it again on {{branch}}.', { branch })}
    >
      <SlowButton act={() => call('remakeWorktree', { id }).finally(worktreeChanged)}>
        {t('Make it again')}
      </SlowButton>
    </Notice>
  );
}

function Merging({ id, base, ahead, conflicts }: MergeState & { id: string; base: string }): ReactNode {
  if (conflicts.length > 0) {
    return (
      <Notice
        icon={GitMerge}
        tone="held"
        title={t('It conflicts with {{base}}, so nothing was merged', { base })}
        text={firstFew(conflicts)}
      >
        <SlowButton look="primary" act={() => call('sendConflicts', { id }).finally(worktreeChanged)}>
          {t('Send to the Pickle to resolve')}
        </SlowButton>
        <SlowButton act={() => merge(id)}>{t('Try again')}</SlowButton>
      </Notice>
    );
  }
  return (
    <div className="merge-line">
      <GitMerge size={13} aria-hidden />
      <span className="truncate spacer">
        {t('{{commits}} not in {{base}}', { commits: commitCount(ahead), base })}
      </span>
      <SlowButton look="link" act={() => merge(id)}>
        {t('Merge')}
      </SlowButton>
    </div>
  );
}

function InWorktree({ pickle, card: { problem }, children }: CardProps): ReactNode {
  const { id, status } = pickle;
  const { changes, removing } = useCardWorktree();
  const [isLive, setLive] = useState(false);
  const polls = usePolls(isLive ? OUTPUT_POLL_MS : POLL_MS);
  const { value: worktree } = useCall(
    'worktreeOf',
    { id },
    `${polls} ${changes} ${status} ${problem?.kind ?? ''}`,
  );
  if (isLive !== (worktree?.chore?.outcome === 'running')) setLive(!isLive);
  if (!worktree) return children;
  const { state, chore, base, ahead } = worktree;
  const isChoreProblem = problem?.kind === 'chore' && chore?.outcome === 'failed';
  return (
    <>
      {state === 'present' ? !isChoreProblem && children : <Gone id={id} worktree={worktree} />}
      {state === 'present' && chore && (
        <ChorePanel pickle={pickle} chore={chore} isProblem={isChoreProblem} />
      )}
      {base !== null && ahead > 0 && <Merging {...worktree} id={id} base={base} />}
      {removing && (
        <RemoveDialog
          worktree={worktree}
          onClose={() => useCardWorktree.setState({ removing: false })}
          onRemoved={worktreeChanged}
        />
      )}
    </>
  );
}

function WorktreeOffer({ id }: { id: string }): ReactNode {
  const [declined, decline] = useState(false);
  const mate = useCall('checkoutMate', { id }).value;
  if (!mate || declined) return null;
  return (
    <Notice
      icon={FolderGit2}
      tone="info"
      text={t(
        '“{{title}}” already works in this checkout. In a worktree, this Pickle gets its own branch and files.',
        {
          title: excerpt(mate, TITLE_CHARS),
        },
      )}
    >
      <SlowButton act={() => call('moveToWorktree', { id })}>{t('Use a worktree')}</SlowButton>
      <Button onClick={() => decline(true)}>{t('Share the checkout')}</Button>
    </Notice>
  );
}

export function WorktreeNotices(props: CardProps): ReactNode {
  const { id, cwd, role, driven, status, earlier } = props.pickle;
  if (WORKTREE_PATH.test(cwd)) return <InWorktree {...props} />;
  const isNew = driven && role === 'pickle' && status === 'idle' && earlier.length === 0;
  return (
    <>
      {props.children}
      {isNew && <WorktreeOffer id={id} />}
    </>
  );
}
