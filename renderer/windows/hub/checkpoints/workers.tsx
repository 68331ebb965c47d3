import { Dialog } from '@base-ui/react/dialog';
import { type ReactNode, useState } from 'react';
import { type Phrase, phraseOf, say, t } from '../../../../electron/api/language.ts';
import type { Task } from '../../../../electron/api/model/tasks.ts';
import { type CrewState, MAX_COMMAND_CHARS, MAX_WORKERS } from '../../../../electron/api/model/worktrees.ts';
import { call } from '../../../host/bridge.ts';
import { useHost } from '../../../host/host-store.ts';
import { useAgents } from '../../../host/use-agents.ts';
import { useCall } from '../../../host/use-call.ts';
import { dropUnsent, useUnsentValue } from '../../../input/use-unsent.ts';
import { Button, Select } from '../../../ui/controls.tsx';
import { showOutcome } from '../../../ui/flash.tsx';
import { StatusIcon } from '../../../ui/status.tsx';
import { AgentSelect, Setting, Toggle } from '../parts.tsx';

const USUAL_WORKERS = 2;

const checkField = (workspace: string): string => `check ${workspace}`;

interface WorkersProps {
  workspace: string;
  /** Those that nobody has claimed. */
  free: Task[];
  lastCheck: string;
  onChange: () => void;
}

function Orders({ workspace, free, lastCheck, onChange }: WorkersProps): ReactNode {
  const agents = useAgents();
  const [agent, setAgent] = useState(useHost(({ shared }) => shared.settings.newPickle.agent));
  const [workflow, setWorkflow] = useState('');
  const [parallel, setParallel] = useState(String(Math.min(USUAL_WORKERS, free.length)));
  const { left, keep } = useUnsentValue({ field: checkField(workspace) });
  const [typed, setTyped] = useState<string>();
  const check = typed ?? left ?? lastCheck;
  const [trust, setTrust] = useState(false);
  const [failure, setFailure] = useState<Phrase | null>(null);
  const [starting, setStarting] = useState(false);
  const workflows = [...new Set(free.map((task) => task.workflow))];

  function start(): void {
    setStarting(true);
    const orders = { agent, trust, workflow: workflow || undefined, check: check.trim() || undefined };
    call('startWorkers', { cwd: workspace, parallel: Number(parallel), ...orders }).then(
      onChange,
      (error: unknown) => {
        setFailure(phraseOf(error));
        setStarting(false);
      },
    );
  }

  return (
    <form
      onSubmit={(submit) => {
        submit.preventDefault();
        start();
      }}
    >
      <div className="group-box">
        <Setting
          label={t('Check command')}
          hint={
            check.trim()
              ? t('A task is done if this exits with 0.')
              : t('Without one, the agent’s word is all there is.')
          }
        >
          <input
            className="field text-setting mono"
            aria-label={t('Check command')}
            value={check}
            maxLength={MAX_COMMAND_CHARS}
            spellCheck={false}
            onChange={({ target }) => {
              setTyped(target.value);
              keep(target.value);
            }}
          />
        </Setting>
        {workflows.length > 1 && (
          <Setting label={t('Workflow')}>
            <Select
              aria-label={t('Workflow')}
              value={workflow}
              options={[['', t('All workflows')], ...workflows.map((name) => [name, name] as const)]}
              onChange={setWorkflow}
            />
          </Setting>
        )}
        <Setting label={t('Agent')}>
          <AgentSelect agents={agents} value={agent} onChange={setAgent} />
        </Setting>
        <Setting label={t('At a time')}>
          <input
            className="field"
            type="number"
            aria-label={t('At a time')}
            required
            min={1}
            max={MAX_WORKERS}
            value={parallel}
            onChange={({ target }) => setParallel(target.value)}
          />
        </Setting>
        <Toggle
          label={t('Trust each worktree')}
          hint={t('The agent loads the project’s own settings, which can run code.')}
          value={trust}
          onChange={setTrust}
        />
      </div>
      {failure && (
        <p className="link-problem" role="alert">
          {say(failure)}
        </p>
      )}
      <div className="button-row">
        <Dialog.Close render={<Button />}>{t('Cancel')}</Dialog.Close>
        <Button type="submit" look="primary" disabled={starting}>
          {t('Start')}
        </Button>
      </div>
    </form>
  );
}

export function StartWorkers({ onChange, ...rest }: WorkersProps): ReactNode {
  const [open, setOpen] = useState(false);
  const show = (isOpen: boolean): void => {
    setOpen(isOpen);
    if (!isOpen) dropUnsent(checkField(rest.workspace));
  };
  const started = (): void => {
    show(false);
    onChange();
  };
  return (
    <Dialog.Root open={open} onOpenChange={show}>
      <Dialog.Trigger render={<Button disabled={rest.free.length === 0} />}>
        {t('Start workers…')}
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog workers-dialog">
          <Dialog.Title>{t('Start workers')}</Dialog.Title>
          <Dialog.Description className="muted">
            {t('Each task gets a Pickle and a worktree of its own. Nothing is merged.')}
          </Dialog.Description>
          <Orders {...rest} onChange={started} />
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

function CrewRow({
  crew: { id, phase, tasks, gaveUp },
  onChange,
}: {
  crew: CrewState;
  onChange: () => void;
}): ReactNode {
  if (phase === 'over') return gaveUp !== null && <p className="setting muted">{gaveUp}</p>;
  const busy = tasks.filter(({ status }) => status === 'claimed').length;
  return (
    <div className="setting" role="status">
      <StatusIcon status="running" />
      <span className="spacer">
        {phase === 'working'
          ? t('Workers at work: {{busy}}', { busy })
          : t('Workers finishing their tasks: {{busy}}', { busy })}
      </span>
      {phase === 'working' && (
        <Button onClick={() => showOutcome(call('stopWorkers', { crew: id }).then(onChange))}>
          {t('Take no more tasks')}
        </Button>
      )}
    </div>
  );
}

export function Crews({ workspace, revision }: { workspace: string; revision: unknown }): ReactNode {
  const crews = useCall('crews', { workspace }, revision);
  return crews.value?.map((crew) => <CrewRow key={crew.id} crew={crew} onChange={crews.retry} />);
}
