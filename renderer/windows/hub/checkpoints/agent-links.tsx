import { CircleAlert, CircleCheck } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { partsLabel } from '../../../../electron/api/wording/checkpoint-words.ts';
import type { AgentLink, LinksState } from '../../../../electron/api/model/checkpoints.ts';
import { type Phrase, phraseOf, say, t } from '../../../../electron/api/language.ts';
import { homeRelative } from '../../../../electron/api/wording/words.ts';
import { call, inBrowser } from '../../../host/bridge.ts';
import { Button } from '../../../ui/controls.tsx';
import { attempt } from '../../../ui/flash.tsx';
import { useHost } from '../../../host/host-store.ts';
import { Notice } from '../../../ui/notice.tsx';
import { relativeTime } from '../../../ui/time.ts';
import { Group, Toggle } from '../parts.tsx';
import { LinkDialog } from './agent-link-dialog.tsx';
import './agent-links.css';

/** Hooks and `pickle init` write from other processes, which tell the host nothing. */
const REFRESH_MS = 5_000;

function Firings({ link: { fired, state, parts } }: { link: AgentLink }): ReactNode {
  const [latest] = fired;
  if (!latest)
    return (
      state === 'linked' && parts.includes('hooks') && <p className="muted">{t('No hook has fired yet.')}</p>
    );
  return (
    <details className="link-firings muted">
      <summary>{t('Last fired {{when}}', { when: relativeTime(latest.at) })}</summary>
      <dl>
        {fired.map(({ event, at }) => (
          <div key={event}>
            <dt className="mono">{event}</dt>
            <dd>{relativeTime(at)}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

function LinkRow({ link, onChange }: { link: AgentLink; onChange: () => void }): ReactNode {
  const { home } = useHost().shared;
  const { agent, name, project, state, parts, problems } = link;
  const labels = { absent: t('Link…'), linked: t('Change…'), untrusted: t('Change…'), broken: t('Repair…') };
  const states = { linked: t('Linked'), untrusted: t('Not trusted'), broken: t('Broken') };
  return (
    <li className="setting">
      <div className="setting-words">
        <div className="truncate">
          {name}{' '}
          <span className="muted link-parts">
            {project ? homeRelative(project, home) : partsLabel(parts)}
          </span>
        </div>
        {agent === 'pi' && !project && (
          <p className="muted">{t('For Pi in a terminal. Pickles need no link.')}</p>
        )}
        {problems.map((problem, index) => (
          <p key={index} className="link-problem">
            {say(problem)}
          </p>
        ))}
        {state !== 'absent' && <Firings link={link} />}
      </div>
      {state !== 'absent' && (
        <span className="link-state" data-state={state}>
          {state === 'linked' ? <CircleCheck size={14} aria-hidden /> : <CircleAlert size={14} aria-hidden />}
          {states[state]}
        </span>
      )}
      <LinkDialog link={link} label={labels[state]} onDone={onChange} />
      {state !== 'absent' && <LinkDialog link={link} remove label={t('Unlink…')} onDone={onChange} />}
    </li>
  );
}

function LinkList(): ReactNode {
  const [state, setState] = useState<LinksState | null>(null);
  const [failure, setFailure] = useState<Phrase | null>(null);
  const refresh = useCallback(() => {
    call('agentLinks', {}).then(
      (fresh) => {
        setState(fresh);
        setFailure(null);
      },
      (error: unknown) => setFailure(phraseOf(error)),
    );
  }, []);
  useEffect(() => {
    refresh();
    const timer = setInterval(() => document.hidden || refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, [refresh]);

  return (
    <Group title={t('Agents')}>
      {failure && (
        <Notice icon={CircleAlert} tone="error" text={say(failure)}>
          <Button onClick={refresh}>{t('Try again')}</Button>
        </Notice>
      )}
      {!state && !failure && <p className="setting muted">{t('Checking the agents’ settings…')}</p>}
      {state && (
        <>
          <Toggle
            label={t('Pause hooks and recovery')}
            hint={t('Nothing is recorded or handed to new sessions, and nothing is deleted.')}
            value={state.paused}
            onChange={(paused) => attempt(call('pauseHooks', { paused }).then(refresh))}
          />
          <ul className="agent-links">
            {state.links.map((link) => (
              <LinkRow key={`${link.agent} ${link.project ?? ''}`} link={link} onChange={refresh} />
            ))}
          </ul>
        </>
      )}
    </Group>
  );
}

/** A browser may only read, so it is not offered these. */
export function AgentLinks(): ReactNode {
  return inBrowser ? null : <LinkList />;
}
