import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { CommandCheckpoint, CommandStatus } from '../../../../electron/api/model/checkpoints.ts';
import { t } from '../../../../electron/api/language.ts';
import type { Status } from '../../../../electron/api/model/session.ts';
import { progressLabel, verdictLabel } from '../../../../electron/api/wording/task-words.ts';
import type { CheckedTask, OpenWork, Receipt, Task } from '../../../../electron/api/model/tasks.ts';
import { folderName, statusLabel } from '../../../../electron/api/wording/words.ts';
import { AGENT_NAMES } from '../../../../electron/api/model/agents.ts';
import type { Worktree } from '../../../../electron/api/model/worktrees.ts';
import { withinFolder } from '../../../conversation/edit-view.tsx';
import { call, inBrowser } from '../../../host/bridge.ts';
import { Button } from '../../../ui/controls.tsx';
import { showOutcome } from '../../../ui/flash.tsx';
import { StatusBadge } from '../../../ui/status.tsx';
import { relativeTime } from '../../../ui/time.ts';
import { Group } from '../parts.tsx';
import { Item, OpenPickle } from './work-item.tsx';
import { Crews, StartWorkers } from './workers.tsx';

const FIRST_ROWS = 8;

const COMMAND_LOOK: Record<CommandStatus, Status> = {
  running: 'running',
  ended: 'idle',
  unknown: 'idle',
  succeeded: 'completed',
  failed: 'failed',
  interrupted: 'interrupted',
};

type Look = [shape: Status, label: string];

/** An MCP client is known by the name that it gives itself. */
function agentName(agent: string | null): string | null {
  return Object.entries(AGENT_NAMES).find(([id]) => id === agent)?.[1] ?? agent;
}

function TaskItem({
  task,
  look: [status, label],
  children,
}: {
  task: Omit<Task, 'files'>;
  look: Look;
  children: ReactNode;
}): ReactNode {
  const { title, workflow, agent, updatedAt, detail, note } = task;
  return (
    <Item
      badge={<StatusBadge status={status} label={label} />}
      title={title}
      facts={[workflow, agentName(agent), relativeTime(updatedAt)]}
    >
      {detail && <p className="plain-text muted">{detail}</p>}
      {note && <p className="plain-text">{note}</p>}
      {children}
    </Item>
  );
}

function CommandItem({ checkpoint }: { checkpoint: CommandCheckpoint }): ReactNode {
  const { command, status, exitCode, agent, startedAt, evidence, cwd, workspace } = checkpoint;
  const folder = cwd === workspace ? folderName(cwd) : withinFolder(cwd, workspace);
  const shape = COMMAND_LOOK[status];
  const exit = exitCode ? t('exit code {{code}}', { code: exitCode }) : null;
  return (
    <Item
      badge={<StatusBadge status={shape} label={status === 'unknown' ? t('Outcome unknown') : undefined} />}
      title={<span className="mono">{command}</span>}
      facts={[folder, agentName(agent) ?? 'pickle run', exit, relativeTime(startedAt)]}
    >
      <pre className="plain-text mono">{evidence || t('No output.')}</pre>
    </Item>
  );
}

function Items({ items, empty }: { items: ReactNode[]; empty: string }): ReactNode {
  const [all, showAll] = useState(false);
  if (items.length === 0) return <p className="setting muted">{empty}</p>;
  return (
    <>
      <ul className="work-items">{all ? items : items.slice(0, FIRST_ROWS)}</ul>
      {items.length > FIRST_ROWS && (
        <div className="setting">
          <Button look="link" aria-expanded={all} onClick={() => showAll(!all)}>
            {all ? t('Show fewer') : t('Show {{more}} more', { more: items.length - FIRST_ROWS })}
          </Button>
        </div>
      )}
    </>
  );
}

function workerOf(taskId: number, worktrees: Worktree[]): string | undefined {
  return worktrees.find(({ task }) => task === taskId)?.pickles[0];
}

function openLook({ status }: Task): Look {
  if (status === 'failed') return ['failed', statusLabel('failed')];
  return status === 'claimed' ? ['running', t('Claimed')] : ['idle', t('To do')];
}

export function OpenWorkList({
  workspace,
  work,
  worktrees,
  onChange,
}: {
  workspace: string;
  work: OpenWork;
  worktrees: Worktree[];
  onChange: () => void;
}): ReactNode {
  const commands = work.openCommands.map((command) => (
    <CommandItem key={`command ${command.id}`} checkpoint={command} />
  ));
  const tasks = work.unfinished.map((task) => (
    <TaskItem key={task.id} task={task} look={openLook(task)}>
      {task.files.length > 0 && <p className="plain-text mono">{task.files.join('\n')}</p>}
      {!inBrowser && (
        <div className="button-row">
          <OpenPickle id={workerOf(task.id, worktrees)} />
          <Button
            onClick={() => showOutcome(call('dismissTask', { workspace, taskId: task.id }).then(onChange))}
          >
            {t('Dismiss this task')}
          </Button>
        </div>
      )}
    </TaskItem>
  ));
  return (
    <Group title={t('Open work')}>
      {work.progress.total > 0 && (
        <div className="setting">
          <span className="spacer muted">{progressLabel(work.progress)}</span>
          {!inBrowser && tasks.length > 0 && (
            <StartWorkers
              workspace={workspace}
              free={work.unfinished.filter(({ status }) => status === 'pending')}
              lastCheck={worktrees.find(({ chore }) => chore?.kind === 'check')?.chore?.command ?? ''}
              onChange={onChange}
            />
          )}
        </div>
      )}
      {!inBrowser && <Crews workspace={workspace} revision={work} />}
      <Items items={[...commands, ...tasks]} empty={t('Nothing is unfinished or failed.')} />
    </Group>
  );
}

function checkedLook({ verdict, files }: CheckedTask): Look {
  if (verdict === 'confirmed' && files.some((file) => file.verdict === 'unmerged'))
    return ['completed', t('Done, not merged')];
  if (verdict === 'confirmed') return ['completed', t('Confirmed by git')];
  return verdict === 'unconfirmed' ? ['waiting', t('Not confirmed')] : ['idle', t('Not checked')];
}

export function ReceiptList({
  receipt: { done, commands, git },
  worktrees,
}: {
  receipt: Receipt;
  worktrees: Worktree[];
}): ReactNode {
  const tasks = done.map((task) => (
    <TaskItem key={task.id} task={task} look={checkedLook(task)}>
      {task.files.map(({ path, verdict }, index) => (
        <p key={index} className="plain-text">
          <span className="mono">{path}</span> <span className="muted">{verdictLabel(verdict)}</span>
        </p>
      ))}
      <OpenPickle id={workerOf(task.id, worktrees)} />
    </TaskItem>
  ));
  const successes = commands.map((command) => (
    <CommandItem key={`command ${command.id}`} checkpoint={command} />
  ));
  const unclaimed = tasks.length && git?.unclaimedFiles.length ? git.unclaimedFiles : null;
  return (
    <Group title={t('Receipts')}>
      {!git && <p className="setting muted">{t('Not a git work tree, so no file can be checked.')}</p>}
      <Items
        items={[...tasks, ...successes]}
        empty={t('Finished tasks and successful commands will show here.')}
      />
      {unclaimed && (
        <details className="work-item">
          <summary className="setting muted">
            <ChevronRight size={13} aria-hidden />
            {t('Changed, but claimed by no task')}
          </summary>
          <p className="work-detail plain-text mono">{unclaimed.join('\n')}</p>
        </details>
      )}
    </Group>
  );
}
