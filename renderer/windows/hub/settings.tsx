import { Tabs } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../../../electron/api/language.ts';
import { AGENT_IDS, type AgentId } from '../../../electron/api/model/session.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { RedactionSettings } from './redaction-settings.tsx';
import { Button } from '../../ui/controls.tsx';
import { useHost } from '../../host/host-store.ts';
import { ArchivedSessions } from './archived-sessions.tsx';
import { FallbackSettings } from './fallback-settings.tsx';
import { DefaultAgent } from './default-agent.tsx';
import { QuietHours } from './quiet-hours.tsx';
import { InputSettings } from './input-settings.tsx';
import { InstallSettings } from './install-settings.tsx';
import { changeSettings, Choice, Group, Setting, TextSetting, Toggle } from './parts.tsx';

/** Outside the page, which is drawn afresh when the language changes. */
const useTab = create(() => ({ tab: 'general' }));

function General(): ReactNode {
  const { settings, dataFolder, home } = useHost((host) => host.shared);
  const { theme, language, textSize, dock, groupByProject, editor } = settings;
  return (
    <>
      <Group title={t('Appearance')}>
        <Choice
          label={t('Theme')}
          value={theme}
          options={{ system: t('System'), light: t('Light'), dark: t('Dark') }}
          onChange={(chosen) => changeSettings({ theme: chosen })}
        />
        <Choice
          label={t('Language')}
          value={language}
          options={{ system: t('System'), en: 'English', ko: '한국어' }}
          onChange={(chosen) => changeSettings({ language: chosen })}
        />
        <Choice
          label={t('Text size')}
          value={textSize}
          options={{ small: t('Small'), normal: t('Normal'), large: t('Large'), larger: t('Larger') }}
          onChange={(chosen) => changeSettings({ textSize: chosen })}
        />
        <Choice
          label={t('Dock position')}
          hint={t('You can also drag the dock by its grip.')}
          value={dock.edge}
          options={{ left: t('Left'), right: t('Right'), top: t('Top'), bottom: t('Bottom') }}
          onChange={(edge) => changeSettings({ dock: { ...dock, edge } })}
        />
        <Toggle
          label={t('Group tiles by project')}
          hint={t('For a group of your own, right-click a tile.')}
          value={groupByProject}
          onChange={(value) => changeSettings({ groupByProject: value })}
        />
      </Group>
      <QuietHours />
      <Group title={t('Files')}>
        <TextSetting
          label={t('Editor')}
          hint={t('A program such as zed, or a command with {file} and {line} in it.')}
          placeholder={t('Automatic')}
          value={editor}
          keptAs="editor"
          onChange={(value) => changeSettings({ editor: value })}
        />
      </Group>
      <InstallSettings />
      <RedactionSettings />
      <Group title={t('Data')}>
        <Setting
          label={t('Data folder')}
          hint={t('Queues, drafts and settings. Conversations stay in each agent’s own files.')}
        >
          <span className="mono plain-text muted">{homeRelative(dataFolder, home)}</span>
        </Setting>
      </Group>
    </>
  );
}

function PicklesAndWorkspace(): ReactNode {
  const { notifyByDefault, recentFolders } = useHost((host) => host.shared.settings);
  return (
    <>
      <Group title={t('New Pickles')}>
        <DefaultAgent />
        <Toggle
          label={t('Notify when complete')}
          hint={t('Failures and questions always notify.')}
          value={notifyByDefault}
          onChange={(value) => changeSettings({ notifyByDefault: value })}
        />
        <Setting label={t('Recent folders')} hint={t('Offered by the dock’s + button.')}>
          <Button disabled={recentFolders.length === 0} onClick={() => changeSettings({ recentFolders: [] })}>
            {t('Clear')}
          </Button>
        </Setting>
      </Group>
      <ArchivedSessions />
    </>
  );
}

function OtherAgents(): ReactNode {
  const { unwatchedAgents, lingerMinutes } = useHost((host) => host.shared.settings);
  const watch = (agent: AgentId, watched: boolean): void =>
    changeSettings({
      unwatchedAgents: [...unwatchedAgents.filter((other) => other !== agent), ...(watched ? [] : [agent])],
    });
  return (
    <>
      <FallbackSettings />
      <Group title={t('Watched sessions')}>
        <Choice
          label={t('Finished ones leave the dock')}
          hint={t('Unless you keep, rename or pin them, or their card is open.')}
          value={String(lingerMinutes)}
          options={{
            0: t('At once'),
            2: t('After 2 minutes'),
            10: t('After 10 minutes'),
            60: t('After an hour'),
          }}
          onChange={(minutes) => changeSettings({ lingerMinutes: Number(minutes) })}
        />
      </Group>
      <Group title={t('Show active sessions in the dock')}>
        {AGENT_IDS.map((agent) => (
          <Toggle
            key={agent}
            label={AGENT_NAMES[agent]}
            value={!unwatchedAgents.includes(agent)}
            onChange={(watched) => watch(agent, watched)}
          />
        ))}
      </Group>
    </>
  );
}

export function Settings(): ReactNode {
  const { tab } = useTab();
  const tabs: [string, string, ReactNode][] = [
    ['general', t('General'), <General key="general" />],
    ['pickles', t('Pickles and workspace'), <PicklesAndWorkspace key="pickles" />],
    ['input', t('Input'), <InputSettings key="input" />],
    ['agents', t('Other agents'), <OtherAgents key="agents" />],
  ];
  return (
    <Tabs.Root
      className="page"
      value={tab}
      onValueChange={(chosen: string) => useTab.setState({ tab: chosen })}
    >
      <h1>{t('Settings')}</h1>
      <Tabs.List className="tabs" activateOnFocus>
        {tabs.map(([name, label]) => (
          <Tabs.Tab key={name} value={name}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(([name, , content]) => (
        <Tabs.Panel key={name} value={name} className="tab-panel" tabIndex={-1}>
          {content}
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  );
}
