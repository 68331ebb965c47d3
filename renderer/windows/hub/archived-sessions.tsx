import { AlertDialog } from '@base-ui/react/alert-dialog';
import { type ReactNode, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../electron/api/wording/worktree-words.ts';
import { call } from '../../host/bridge.ts';
import { focusAfterPopup } from '../../ui/caret.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { relativeTime } from '../../ui/time.ts';
import { Group } from './parts.tsx';

function DeleteButton({
  pickle: { id, title, agent, ownsFile, file, queued, cwd },
  hasCopies,
}: {
  pickle: PickleSummary;
  hasCopies: boolean;
}): ReactNode {
  return (
    <AlertDialog.Root>
      <AlertDialog.Trigger render={<Button look="danger" />}>{t('Delete…')}</AlertDialog.Trigger>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="backdrop" />
        <AlertDialog.Popup className="dialog" finalFocus={focusAfterPopup}>
          <AlertDialog.Title>{t('Delete “{{title}}”?', { title })}</AlertDialog.Title>
          <AlertDialog.Description className="muted">
            {file !== null &&
              (ownsFile
                ? t('Its session file moves to the trash.')
                : t('Its conversation stays in {{agent}}’s own files.', { agent: AGENT_NAMES[agent] }))}{' '}
            {queued > 0
              ? t('Its draft and its queued messages ({{queued}}) are discarded.', { queued })
              : t('Any draft is discarded.')}{' '}
            {hasCopies && t('Its copies from before a rewind are deleted too.')}{' '}
            {worktreeLabel(cwd) !== null && t('Its worktree stays if it holds any work.')}
          </AlertDialog.Description>
          <div className="button-row">
            <AlertDialog.Close render={<Button />}>{t('Cancel')}</AlertDialog.Close>
            <AlertDialog.Close
              render={<Button look="danger" />}
              onClick={() => showOutcome(call('delete', { id }))}
            >
              {t('Delete')}
            </AlertDialog.Close>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}

const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

export function ArchivedSessions(): ReactNode {
  const { pickles, shared } = useHost();
  const [search, setSearch] = useState('');
  const archived = pickles
    .filter((pickle) => pickle.archived)
    .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
  const copied = new Set(pickles.map(({ copyOf }) => copyOf));
  const words = folded(search).split(/\s+/);
  const found = archived.filter(({ title, cwd, preview }) =>
    words.every((word) => folded(`${title} ${cwd} ${preview}`).includes(word)),
  );

  return (
    <Group title={t('Archived sessions')}>
      {archived.length > 0 && (
        <div className="setting">
          <input
            className="field spacer"
            type="search"
            aria-label={t('Search archived sessions')}
            placeholder={t('Search by title, folder or last message')}
            value={search}
            onChange={({ target }) => setSearch(target.value)}
          />
        </div>
      )}
      {found.length === 0 && (
        <p className="setting muted">
          {archived.length
            ? t('No archived session matches.')
            : t('Nothing is archived. Archived Pickles stay here until you delete them.')}
        </p>
      )}
      <ul className="archived">
        {found.map((pickle) => (
          <li key={pickle.id} className="setting">
            <div className="setting-words">
              <div className="truncate">{pickle.title}</div>
              <p className="muted truncate">
                {worktreeLabel(pickle.cwd) ?? homeRelative(pickle.cwd, shared.home)} ·{' '}
                {relativeTime(pickle.updatedAt)}
              </p>
            </div>
            <Button onClick={() => showOutcome(call('restore', { id: pickle.id }))}>{t('Restore')}</Button>
            <DeleteButton pickle={pickle} hasCopies={copied.has(pickle.id)} />
          </li>
        ))}
      </ul>
    </Group>
  );
}
