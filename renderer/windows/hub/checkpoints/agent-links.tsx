import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { partsLabel } from '../../../../electron/api/wording/checkpoint-words.ts';
import { BUNDLED_AGENT } from '../../../../electron/api/model/agents.ts';
import type { AgentLink } from '../../../../electron/api/model/checkpoints.ts';
import { say, t } from '../../../../electron/api/language.ts';
import { homeRelative } from '../../../../electron/api/wording/words.ts';
import { call } from '../../../host/bridge.ts';
import { showOutcome } from '../../../ui/flash.tsx';
import { useHost } from '../../../host/host-store.ts';
import { useCall } from '../../../host/use-call.ts';
import { relativeTime } from '../../../ui/time.ts';
import { Group, Toggle } from '../parts.tsx';
import { Failure } from '../sessions/parts.tsx';
import { LinkDialog } from './agent-link-dialog.tsx';
import './agent-links.css';

function FiredEvents({ link: { fired, state, parts } }: { link: AgentLink }): ReactNode {
  const [latest] = fired;
  if (!latest)
    return (
      state === 'linked' && parts.includes('hooks') && <p className="muted">{t('No hook has fired yet.')}</p>
    );
  return (
    <details className="link-events muted">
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
        {agent === BUNDLED_AGENT && !project && (
          <p className="muted">{t('For {{agent}} in a terminal. Pickles need no link.', { agent: name })}</p>
        )}
        {problems.map((problem, index) => (
          <p key={index} className="link-problem">
            {say(problem)}
          </p>
        ))}
        {state !== 'absent' && <FiredEvents link={link} />}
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

export function AgentLinks({ revision }: { revision: number }): ReactNode {
  const answer = useCall('agentLinks', {}, revision);
  const { value: state, failure, retry: refresh } = answer;
  return (
    <Group title={t('Agents')}>
      <Failure answer={answer} />
      {!state && !failure && <p className="setting muted">{t('Checking the agents’ settings…')}</p>}
      {state && (
        <>
          <Toggle
            label={t('Pause hooks and recovery')}
            hint={t('Nothing is recorded or handed to new sessions, and nothing is deleted.')}
            value={state.paused}
            onChange={(paused) => showOutcome(call('pauseHooks', { paused }).then(refresh))}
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
