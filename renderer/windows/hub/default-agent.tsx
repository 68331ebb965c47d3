import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { useHost } from '../../host/host-store.ts';
import { useAgents } from '../../host/use-agents.ts';
import { useCall } from '../../host/use-call.ts';
import { AgentSelect, changeSettings, Setting, TextSetting } from './parts.tsx';

const SESSIONS_ASKED = 200;

export function DefaultAgent(): ReactNode {
  const { agent, model } = useHost((host) => host.shared.settings.newPickle);
  const agents = useAgents();
  // Only a running agent can list its models, so the ones that it has used are suggested.
  const used = useCall('browseSessions', { agent, query: '', limit: SESSIONS_ASKED }).value?.sessions.flatMap(
    (session) => session.model ?? [],
  );
  return (
    <>
      <Setting label={t('Default agent')}>
        <AgentSelect
          agents={agents}
          value={agent}
          onChange={(chosen) => changeSettings({ newPickle: { agent: chosen, model: '' } })}
        />
      </Setting>
      <TextSetting
        key={agent}
        label={t('Default model')}
        placeholder={t('The agent’s own choice')}
        suggestions={[...new Set(used)]}
        value={model}
        keptAs={`model ${agent}`}
        onChange={(typed) => changeSettings({ newPickle: { agent, model: typed } })}
      />
    </>
  );
}
