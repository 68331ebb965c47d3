import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { phrase, t } from '../../../electron/api/language.ts';
import {
  type Changes,
  type ChangeScope,
  fileCount,
  isWritten,
  messageOf,
} from '../../../electron/api/model/changes.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../electron/api/wording/worktree-words.ts';
import { desk } from '../../host/bridge.ts';
import { useHost } from '../../host/host-store.ts';
import { commandKey } from '../../host/keys.ts';
import { Button, Select } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { chooseScope, sendComments, useReview } from './review-store.ts';

function ScopePicker({ changes }: { changes?: Changes }): ReactNode {
  const scope = useReview((state) => state.scope);
  const turns = changes?.turns.filter(({ files, number }) => files > 0 || number === scope) ?? [];
  if (typeof scope === 'number' && !turns.some(({ number }) => number === scope))
    turns.push({ number: scope, text: '…', files: 0 });
  const options: [ChangeScope, string][] = [['all', t('All changes')]];
  if (changes?.isRepository !== false) options.push(['uncommitted', t('Not committed')]);
  for (const { number, text, files } of turns.toReversed())
    options.push([
      number,
      t('Turn {{number}}: {{text}} ({{files}})', { number, text, files: fileCount(files) }),
    ]);
  return <Select aria-label={t('Show')} value={scope} options={options} onChange={chooseScope} />;
}

function SendComments({ canSend }: { canSend: boolean }): ReactNode {
  const comments = useReview((state) => state.comments).filter(isWritten);
  if (comments.length === 0) return null;
  if (!canSend) {
    return (
      <Button onClick={() => showOutcome(desk('copy', { text: messageOf(comments) }), phrase('Copied'))}>
        {t('Copy comments')}
      </Button>
    );
  }
  return (
    <Button look="primary" title={commandKey('⇧↩')} onClick={() => showOutcome(sendComments())}>
      {comments.length === 1 ? t('Send 1 comment') : t('Send {{total}} comments', { total: comments.length })}
    </Button>
  );
}

export function ChangesHeader({ pickle, changes }: { pickle?: PickleSummary; changes?: Changes }): ReactNode {
  const home = useHost((host) => host.shared.home);
  const folder = changes?.workspace ?? pickle?.cwd ?? '';
  return (
    <header>
      <div className="changes-title">
        <h1 className="truncate">{pickle?.title ?? t('Changes')}</h1>
        <p className="mono muted">
          <span className="truncate">{worktreeLabel(folder) ?? homeRelative(folder, home)}</span>
          {changes?.branch && <GitBranch size={11} aria-hidden />}
          <span className="truncate">{changes?.branch}</span>
        </p>
      </div>
      <ScopePicker changes={changes} />
      <SendComments canSend={pickle?.capabilities !== null} />
    </header>
  );
}
