import { type ReactNode, useState } from 'react';
import { say, t } from '../../../../electron/api/language.ts';
import { holdsNothing, type Worktree } from '../../../../electron/api/model/worktrees.ts';
import { homeRelative } from '../../../../electron/api/wording/words.ts';
import { holdingsInShort, notMerged, sizeLabel } from '../../../../electron/api/wording/worktree-words.ts';
import { call } from '../../../host/bridge.ts';
import { useHost, usePickle } from '../../../host/host-store.ts';
import { useCall } from '../../../host/use-call.ts';
import { Button } from '../../../ui/controls.tsx';
import { announce, showOutcome } from '../../../ui/flash.tsx';
import { relativeTime } from '../../../ui/time.ts';
import { useAnswer } from '../../../ui/use-answer.ts';
import { usePolls } from '../../../ui/use-polls.ts';
import { HoldingsList, RemoveDialog } from '../../../worktrees/remove-dialog.tsx';
import { SlowButton } from '../../../worktrees/slow-button.tsx';
import { Group, TextSetting } from '../parts.tsx';
import { Failure } from '../sessions/parts.tsx';
import { Item, OpenPickle } from './work-item.tsx';

const POLL_MS = 3000;

const askAll = (): Promise<[Worktree[], Record<string, string>]> =>
  Promise.all([call('worktrees', {}), call('setUpCommands', {})]);

function WorktreeItem({ worktree, onChange }: { worktree: Worktree; onChange: () => void }): ReactNode {
  const { path, base, state, createdAt, pickles } = worktree;
  const home = useHost(({ shared }) => shared.home);
  const pickle = usePickle(pickles[0]);
  const [removing, setRemoving] = useState(false);
  // It reads every file's size, so it waits for a sign of change, or for the row to be opened.
  const contents = useCall('worktreeContents', { id: path }, `${state} ${pickle?.status ?? ''}`);
  const { value, failure } = contents;
  const size = state === 'missing' ? t('Its folder is gone') : value && sizeLabel(value.bytes);
  const owner = pickle
    ? pickle.archived
      ? t('{{title}} (archived)', { title: pickle.title })
      : pickle.title
    : t('No Pickle');
  const holds = value ? holdingsInShort(value.holds) : failure ? t('Cannot be read') : '…';
  const changed = (): void => {
    contents.retry();
    onChange();
  };
  const merge = async (): Promise<void> => {
    const { uncommitted } = await call('mergeWorktree', { id: path }).finally(changed);
    if (uncommitted.length > 0) announce(notMerged(uncommitted));
  };
  return (
    <Item
      onOpen={contents.retry}
      title={<span className="mono">{value?.branch ?? worktree.branch}</span>}
      facts={[size ?? null, relativeTime(createdAt), owner]}
      badge={
        <span className="worktree-holds" data-holds={value !== undefined && !holdsNothing(value.holds)}>
          {holds}
        </span>
      }
    >
      <p className="plain-text mono muted">{homeRelative(path, home)}</p>
      {failure && <p className="plain-text">{say(failure)}</p>}
      {value && <HoldingsList holds={value.holds} />}
      <div className="button-row">
        {pickle && <OpenPickle id={pickle.id} />}
        {base !== null && Boolean(value?.ahead) && (
          <SlowButton act={merge}>{t('Merge into {{base}}', { base })}</SlowButton>
        )}
        {state === 'missing' && (
          <SlowButton act={() => call('remakeWorktree', { id: path }).finally(changed)}>
            {t('Make it again')}
          </SlowButton>
        )}
        <Button look="danger" onClick={() => setRemoving(true)}>
          {t('Remove…')}
        </Button>
      </div>
      {removing && (
        <RemoveDialog worktree={value ?? worktree} onClose={() => setRemoving(false)} onRemoved={onChange} />
      )}
    </Item>
  );
}

export function WorktreesPage(): ReactNode {
  const home = useHost(({ shared }) => shared.home);
  const answer = useAnswer(askAll, usePolls(POLL_MS));
  const [worktrees, commands]: [Worktree[], Record<string, string>] = answer.value ?? [[], {}];
  const byProject = Map.groupBy(worktrees, ({ project }) => project);
  const projects = [...new Set([...byProject.keys(), ...Object.keys(commands)])];
  return (
    <div className="page worktrees">
      <h1>{t('Worktrees')}</h1>
      <p className="muted">
        {t('A branch and a folder of its own for a Pickle. Work in one is never removed unasked.')}
      </p>
      <Failure answer={answer} />
      {answer.value && worktrees.length === 0 && (
        <div className="empty-state group-box">
          <strong>{t('No worktrees yet')}</strong>
          {t('Press + in the dock and choose New Pickle in a Worktree, or run “pickle new --worktree”.')}
        </div>
      )}
      {projects.map((project) => (
        <Group key={project} title={homeRelative(project, home)}>
          <ul className="work-items">
            {byProject.get(project)?.map((worktree) => (
              <WorktreeItem key={worktree.path} worktree={worktree} onChange={answer.retry} />
            ))}
          </ul>
          <TextSetting
            label={t('Set-up command')}
            hint={t('Runs first in each new worktree.')}
            placeholder={t('None')}
            value={commands[project] ?? ''}
            keptAs={`set-up ${project}`}
            onChange={(command) =>
              showOutcome(call('saveSetUpCommand', { cwd: project, command }).then(answer.retry))
            }
          />
        </Group>
      ))}
    </div>
  );
}
