import { KeyRound, RefreshCw, ShieldQuestionMark, SquareTerminal, TriangleAlert, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { say, t } from '../../../electron/api/language.ts';
import { AGENT_NAMES, BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import { isBusy } from '../../../electron/api/model/availability.ts';
import type { CardState, PickleSummary, Problem } from '../../../electron/api/model/pickle.ts';
import { errorText } from '../../../electron/api/wording/error-words.ts';
import { excerpt } from '../../../electron/api/wording/words.ts';
import { call, desk } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { LoginGuide } from '../../host/login-guide.tsx';
import { Notice } from '../../ui/notice.tsx';
import { id } from './card-store.ts';
import { UndoRestoreNotice } from './file-restore.tsx';
import { GoToTerminal } from './go-to-terminal.tsx';
import { LimitOffers } from './limit-offers.tsx';

export function retry(): void {
  showOutcome(call('retry', { id }));
}

function trust(trusted: boolean): void {
  showOutcome(call('trust', { id, trusted }));
}

async function relocate(): Promise<void> {
  const cwd = await desk('chooseFolder', {});
  if (cwd !== null) await call('relocate', { id, cwd });
}

function ProblemNotice({ problem, pickle }: { problem: Problem; pickle: PickleSummary }): ReactNode {
  const { agent, status } = pickle;
  // A problem shows before its turn has been read to the end.
  const again = (
    <Button disabled={isBusy(status)} onClick={retry}>
      {t('Retry')}
    </Button>
  );
  if (problem.kind === 'no-model') return <LoginGuide />;
  if (problem.kind === 'untrusted') {
    return (
      <Notice
        icon={ShieldQuestionMark}
        tone="warning"
        title={t('Trust this folder?')}
        text={say(problem.phrase)}
      >
        <Button onClick={() => trust(true)}>{t('Trust')}</Button>
        {pickle.queued > 0 && again}
      </Notice>
    );
  }
  if (problem.kind === 'login') {
    return (
      <Notice icon={KeyRound} tone="warning" text={say(problem.phrase)}>
        <Button look="primary" onClick={() => showOutcome(desk('logInInTerminal', { agent }))}>
          {t('Open {{agent}} to log in', { agent: AGENT_NAMES[agent] })}
        </Button>
        {again}
      </Notice>
    );
  }
  return (
    <Notice icon={TriangleAlert} tone="error" text={say(problem.phrase)}>
      {problem.kind === 'folder-gone' ? (
        <Button onClick={() => showOutcome(relocate())}>{t('Choose Folder…')}</Button>
      ) : (
        problem.kind !== 'file-gone' && again
      )}
    </Notice>
  );
}

function TrustNotice({ agent }: { agent: string }): ReactNode {
  return (
    <Notice
      icon={ShieldQuestionMark}
      tone="info"
      title={t('Trust this folder?')}
      text={t(
        'It has {{agent}} settings, skills or extensions of its own. They can run code, so {{agent}} leaves them out until you trust it.',
        { agent },
      )}
    >
      <Button onClick={() => trust(true)}>{t('Trust')}</Button>
      <Button onClick={() => trust(false)}>{t('Do not trust')}</Button>
    </Notice>
  );
}

/** What stands between this Pickle and its next turn, and the way past it. */
export function Notices({ pickle, card }: { pickle: PickleSummary; card: CardState }): ReactNode {
  const loginMissing = useHost((host) => host.shared.login === 'missing');
  const { problem, retrying, asksTrust } = card;
  const agent = AGENT_NAMES[pickle.agent];
  const isBundled = pickle.agent === BUNDLED_AGENT;
  if (problem) return <ProblemNotice problem={problem} pickle={pickle} />;
  if (loginMissing && isBundled && pickle.driven && !card.model) return <LoginGuide />;
  if (retrying) {
    const { attempt: number, maxAttempts, cause } = retrying;
    return (
      <Notice
        icon={RefreshCw}
        tone="held"
        title={t('Trying again ({{number}} of {{maxAttempts}})', { number, maxAttempts })}
        text={excerpt(errorText(cause), 200)}
      />
    );
  }
  if (pickle.status === 'limited') return <LimitOffers pickle={pickle} card={card} />;
  if (pickle.elsewhere && pickle.driven) {
    // Only the bundled agent can share a session with a terminal that is idle.
    const text = isBundled
      ? t('Another {{agent}} is running this session. Your messages wait until its turn ends.', { agent })
      : t(
          'This session is open in another {{agent}}. Your messages wait: quit it there, and they are sent.',
          { agent },
        );
    return (
      <Notice icon={SquareTerminal} tone="info" text={text}>
        <GoToTerminal />
        {pickle.queued > 0 && (
          <Button onClick={() => showOutcome(call('takeOver', { id }))}>{t('It has quit; send now')}</Button>
        )}
      </Notice>
    );
  }
  if (pickle.status === 'interrupted' && pickle.driven) {
    return (
      <Notice icon={Unplug} tone="held" text={t('{{agent}} was interrupted before it finished.', { agent })}>
        {card.unfinished && <Button onClick={retry}>{t('Continue')}</Button>}
      </Notice>
    );
  }
  if (card.filesRestored) return <UndoRestoreNotice />;
  return asksTrust && <TrustNotice agent={agent} />;
}
