import { Folder, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { say, t } from '../../../electron/api/language.ts';
import { AGENT_NAMES, type AgentId, BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import {
  describeAction,
  describeBinding,
  effectiveBinding,
  SHORTCUT_ACTIONS,
} from '../../../electron/api/settings/shortcuts.ts';
import { damagedStoreNotice, homeRelative } from '../../../electron/api/wording/words.ts';
import { call, desk } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { commandKey, keyName, optionKey } from '../../host/keys.ts';
import { LoginGuide } from '../../host/login-guide.tsx';
import { useAgents } from '../../host/use-agents.ts';
import { Notice } from '../../ui/notice.tsx';
import { StatusIcon } from '../../ui/status.tsx';
import { PermissionNotices, useInputReport } from './input-settings.tsx';
import { AgentSelect, changeSettings, Group, Setting } from './parts.tsx';

async function startPickle(agent: AgentId, folder?: string): Promise<void> {
  const cwd = folder ?? (await desk('chooseFolder', {}));
  if (cwd !== null) await call('open', { id: (await call('create', { cwd, agent })).id });
}

/** Only the bundled agent's is known before a Pickle starts. */
function LoginState(): ReactNode {
  const login = useHost((host) => host.shared.login);
  useEffect(() => {
    if (login === 'unknown') showOutcome(call('checkLogin', {}));
  }, [login]);
  if (login === 'missing') return <LoginGuide />;
  const agent = AGENT_NAMES[BUNDLED_AGENT];
  return (
    <p className="login-state" role="status">
      <StatusIcon status={login === 'ready' ? 'completed' : 'idle'} />
      {login === 'ready'
        ? t('{{agent}} is logged in and ready.', { agent })
        : t('Checking that {{agent}} is logged in…', { agent })}
    </p>
  );
}

export function Home(): ReactNode {
  const { settings, home, platform } = useHost((host) => host.shared);
  const agents = useAgents();
  const [agent, setAgent] = useState(settings.newPickle.agent);
  const { report } = useInputReport();
  const keys: [string, string][] = [
    [t('Send, or steer a running Pickle'), keyName('↩')],
    [t('Queue a follow-up'), optionKey('↩')],
    [t('Pull the queue back into the composer'), optionKey('↑')],
    [t('Recall an earlier prompt'), '↑'],
    [t('Find in the conversation'), commandKey('F')],
    [t('Go to a waiting question'), commandKey('⇧A')],
    [t('Stop'), commandKey('.')],
    [t('Find a Pickle, past session or command'), commandKey('K')],
    [t('Open a dock slot'), commandKey('1…9')],
    [t('New Pickle'), commandKey('N')],
  ];

  return (
    <div className="page">
      {settings.damagedStore !== null && (
        <Notice icon={TriangleAlert} tone="error" text={say(damagedStoreNotice(settings.damagedStore))}>
          <Button onClick={() => changeSettings({ damagedStore: null })}>{t('Dismiss')}</Button>
        </Notice>
      )}
      <h1>{t('Start a Pickle')}</h1>
      <p className="muted">
        {t(
          'A Pickle is an agent’s session that works in one folder and waits in the dock at the edge of your screen.',
        )}
      </p>
      <div className="button-row">
        {agents.length > 1 && <AgentSelect agents={agents} value={agent} onChange={setAgent} />}
        <Button look="primary" onClick={() => showOutcome(startPickle(agent))}>
          {t('Choose Folder…')}
        </Button>
        {settings.recentFolders.slice(0, 4).map((folder) => (
          <Button key={folder} onClick={() => showOutcome(startPickle(agent, folder))}>
            <Folder size={13} aria-hidden />
            {homeRelative(folder, home)}
          </Button>
        ))}
      </div>
      {agent === BUNDLED_AGENT && <LoginState />}
      <PermissionNotices report={report} />
      <Group title={t('From any app')}>
        {SHORTCUT_ACTIONS.map((action) => (
          <Setting key={action} label={describeAction(action)}>
            <kbd>
              {describeBinding(
                effectiveBinding(settings.shortcuts, action, !report?.obstacles.keys),
                platform,
              )}
            </kbd>
          </Setting>
        ))}
      </Group>
      <Group title={t('In a card')}>
        {keys.map(([label, key]) => (
          <Setting key={label} label={label}>
            <kbd>{key}</kbd>
          </Setting>
        ))}
      </Group>
    </div>
  );
}
