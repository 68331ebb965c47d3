import { type ReactNode, useState } from 'react';
import { t } from '../../../../electron/api/language.ts';
import type { ActiveWorkspace } from '../../../../electron/api/model/tasks.ts';
import type { Worktree } from '../../../../electron/api/model/worktrees.ts';
import { folderName, homeRelative } from '../../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../../electron/api/wording/worktree-words.ts';
import { go, useAddress } from '../../../explore/address.ts';
import { call, inBrowser } from '../../../host/bridge.ts';
import { useHost } from '../../../host/host-store.ts';
import { useCall } from '../../../host/use-call.ts';
import { Select } from '../../../ui/controls.tsx';
import { Failure } from '../sessions/parts.tsx';
import { type Answer, useAnswer } from '../../../ui/use-answer.ts';
import { usePolls } from '../../../ui/use-polls.ts';
import { useReturns } from '../../../ui/use-window-event.ts';
import { AgentLinks } from './agent-links.tsx';
import { GainChart } from './gain-chart.tsx';
import { OpenWorkList, ReceiptList } from './work-lists.tsx';
import './checkpoints.css';

/** Hooks and MCP servers write from other processes and tell nobody. */
const POLL_MS = 3000;

const askWorktrees = async (): Promise<Worktree[]> => (inBrowser ? [] : call('worktrees', {}));

interface Activity {
  polls: number;
  visits: number;
}

function Answered<Value>({
  answer,
  children,
}: {
  answer: Answer<Value>;
  children: (value: Value) => ReactNode;
}): ReactNode {
  if (answer.failure) return <Failure answer={answer} />;
  if (answer.value !== undefined) return children(answer.value);
  return (
    <p className="muted" role="status">
      {t('Reading checkpoints…')}
    </p>
  );
}

function Project({ workspace, at, polls, visits }: ActiveWorkspace & Activity): ReactNode {
  const open = useCall('openWork', { workspace }, polls);
  // A receipt runs git, so it waits for a sign that something has changed.
  const receipt = useCall('workReceipt', { workspace }, `${at} ${visits}`);
  const gain = useCall('gain', { workspace }, `${at} ${visits}`);
  const worktrees =
    useAnswer(askWorktrees, polls).value?.filter(({ project }) => project === workspace) ?? [];
  return (
    <>
      <Answered answer={open}>
        {(work) => (
          <OpenWorkList workspace={workspace} work={work} worktrees={worktrees} onChange={open.retry} />
        )}
      </Answered>
      <Answered answer={receipt}>{(value) => <ReceiptList receipt={value} worktrees={worktrees} />}</Answered>
      <Answered answer={gain}>{(value) => <GainChart gain={value} />}</Answered>
    </>
  );
}

function Projects({ known, ...activity }: Activity & { known: ActiveWorkspace[] }): ReactNode {
  const home = useHost(({ shared }) => shared.home);
  // Starts at the latest, and stays there when another project becomes busier.
  const [latest] = useState(known[0]?.workspace);
  const chosen = useAddress(({ workspace }) => workspace) ?? latest;
  const project = known.find(({ workspace }) => workspace === chosen) ?? known[0];
  const folders = known.map(({ workspace }) => workspace).sort();
  const nameOf = (folder: string): string =>
    worktreeLabel(folder)?.concat(' · ', folderName(folder)) ?? homeRelative(folder, home);
  return (
    project && (
      <>
        <label className="project-choice">
          {t('Project')}
          <Select
            value={project.workspace}
            options={folders.map((folder) => [folder, nameOf(folder)])}
            onChange={(workspace) => go({ workspace })}
          />
        </label>
        <Project key={project.workspace} {...project} {...activity} />
      </>
    )
  );
}

export function CheckpointsPage(): ReactNode {
  const activity = { polls: usePolls(POLL_MS), visits: useReturns() };
  const workspaces = useCall('checkpointWorkspaces', {}, activity.polls);
  return (
    <div className="page checkpoints">
      <h1>{t('Checkpoints')}</h1>
      <p className="muted">
        {t('Tasks and commands that outlive a crash, for the next session to pick up.')}
      </p>
      <Answered answer={workspaces}>
        {(known) =>
          known.length ? (
            <Projects known={known} {...activity} />
          ) : (
            <div className="empty-state group-box">
              <strong>{t('No checkpoints yet')}</strong>
              {inBrowser
                ? t('To keep them for an agent, run “pickle init AGENT”.')
                : t('To keep them for an agent, link it below.')}
            </div>
          )
        }
      </Answered>
      {/* A browser may only read. Each check parses every linked agent's settings, so it skips every other poll. */}
      {!inBrowser && <AgentLinks revision={Math.floor(activity.polls / 2)} />}
    </div>
  );
}
