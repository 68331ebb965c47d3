import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import { isBusy } from '../../electron/api/model/availability.ts';
import type { PickleSummary } from '../../electron/api/model/pickle.ts';
import type { Chore } from '../../electron/api/model/worktrees.ts';
import { call } from '../host/bridge.ts';
import { Button } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import { StatusIcon } from '../ui/status.tsx';

function labelOf({ kind, outcome }: Chore): string {
  const labels: Record<Chore['outcome'], [setUp: string, check: string]> = {
    running: [t('Setting up…'), t('Checking…')],
    ok: [t('Set-up done'), t('Check passed')],
    failed: [t('Set-up failed'), t('Check failed')],
    interrupted: [t('Set-up cut short'), t('Check cut short')],
  };
  return labels[outcome][kind === 'setUp' ? 0 : 1];
}

/** The set-up command or check, with its output. It is open only while it runs or is in the Pickle's way. */
export function ChorePanel({
  pickle: { id, status, queuePaused, driven },
  chore,
  isProblem,
}: {
  pickle: PickleSummary;
  chore: Chore;
  isProblem: boolean;
}): ReactNode {
  const { kind, command, outcome, exitCode, output } = chore;
  const isUnfinished = outcome === 'failed' || outcome === 'interrupted';
  // A task stays failed until it is checked again, however well the next turn goes.
  const isAwaited = kind === 'setUp' ? queuePaused : !isBusy(status);
  const shape = outcome === 'ok' ? 'completed' : outcome;
  return (
    <details className="chore" open={outcome === 'running' || (isUnfinished && (isProblem || isAwaited))}>
      <summary>
        <ChevronRight size={12} aria-hidden />
        <span className="status-badge" data-status={shape} role="status">
          <StatusIcon status={shape} size={12} />
          {labelOf(chore)}
        </span>
        <span className="truncate mono muted" title={command}>
          {command}
        </span>
      </summary>
      <div className="chore-output" tabIndex={0} role="group" aria-label={t('Output')}>
        <pre className="plain-text mono">{output || (outcome === 'running' ? '…' : t('No output.'))}</pre>
      </div>
      {isUnfinished && driven && !isBusy(status) && (
        <div className="button-row">
          <Button onClick={() => showOutcome(call('repeatChore', { id }))}>
            {kind === 'setUp' ? t('Run it again') : t('Check again')}
          </Button>
          {outcome === 'failed' && exitCode !== null && (
            <span className="muted">{t('exit code {{code}}', { code: exitCode })}</span>
          )}
        </div>
      )}
    </details>
  );
}
