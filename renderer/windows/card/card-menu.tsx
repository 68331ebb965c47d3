import { Menu } from '@base-ui/react/menu';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { can, obstacleTo, type PickleAction } from '../../../electron/api/model/availability.ts';
import { type Phrase, phrase, t } from '../../../electron/api/language.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { notifyLabel } from '../../../electron/api/wording/words.ts';
import { call, desk } from '../../host/bridge.ts';
import { IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { useAgents } from '../../host/use-agents.ts';
import { MenuAction, MenuGroup, MenuPopup, MenuRoot, MenuToggle, Submenu } from '../../ui/menu.tsx';
import { DuplicateIntoWorktree, WorktreeMenuGroup } from '../../worktrees/card-menu-items.tsx';
import { syncOrOfferBranches } from './branch-offer.tsx';
import { id, pickRewind } from './card-store.ts';
import { duplicate } from './commands.ts';

async function copyResumeCommand(): Promise<void> {
  await desk('copy', { text: await call('resumeCommand', { id }) });
}

function ContinueWith({ pickle }: { pickle: PickleSummary }): ReactNode {
  const others = useAgents().filter((agent) => agent !== pickle.agent);
  const lack = others.length === 0 ? phrase('No other agent that can be driven is installed.') : null;
  const carryOn = pickle.status === 'limited';
  return (
    <Submenu label={t('Continue with…')} obstacle={obstacleTo('switch', pickle) ?? lack}>
      {others.map((agent) => (
        <MenuAction
          key={agent}
          label={AGENT_NAMES[agent]}
          onChoose={() => showOutcome(call('switchAgent', { id, agent, carryOn }))}
        />
      ))}
    </Submenu>
  );
}

export function CardMenu({ pickle }: { pickle: PickleSummary }): ReactNode {
  const platform = useHost((host) => host.shared.platform);
  const item = (
    action: PickleAction,
    label: string,
    run: () => Promise<unknown>,
    news?: Phrase,
  ): ReactNode => (
    <MenuAction
      label={label}
      obstacle={obstacleTo(action, pickle)}
      onChoose={() => showOutcome(run(), news)}
    />
  );
  const toggle = (field: 'report' | 'notify' | 'kept', label: string): ReactNode => (
    <MenuToggle
      label={label}
      checked={pickle[field]}
      onChange={(value) => showOutcome(call('configure', { id, [field]: value }))}
    />
  );
  const { driven } = pickle;
  return (
    <MenuRoot>
      <Menu.Trigger render={<IconButton icon={Ellipsis} label={t('Pickle menu')} />} />
      <MenuPopup align="end">
        <MenuGroup label={t('QUICK')}>
          {item('resumeCommand', t('Copy resume command'), copyResumeCommand, phrase('Copied'))}
          {driven
            ? item(
                'sync',
                t('Sync from {{agent}} session', { agent: AGENT_NAMES[pickle.agent] }),
                syncOrOfferBranches,
              )
            : item('resumeCommand', t('Open in terminal'), () => desk('resumeInTerminal', { id }))}
        </MenuGroup>
        <MenuGroup label={t('SETTINGS')}>
          {can('report', pickle) && toggle('report', t('Report completion to the main agent'))}
          {!driven && toggle('kept', t('Keep in the dock'))}
          {toggle('notify', notifyLabel(platform))}
        </MenuGroup>
        <MenuGroup label={t('SESSION')}>
          {driven && item('duplicate', t('Duplicate'), duplicate)}
          {driven && <DuplicateIntoWorktree pickle={pickle} />}
          {driven && item('compact', t('Compact'), () => call('compact', { id }))}
          {driven && (
            <MenuAction
              label={t('Rewind message…')}
              obstacle={obstacleTo('rewind', pickle)}
              onChoose={() => pickRewind(true)}
            />
          )}
          <ContinueWith pickle={pickle} />
          {item('handoff', t('Hand off…'), () => desk('openHandoff', { id }))}
          {driven && item('stop', t('Stop session'), () => call('stop', { id }))}
          {item('archive', t('Archive'), () => call('archive', { id }))}
        </MenuGroup>
        <WorktreeMenuGroup pickle={pickle} />
      </MenuPopup>
    </MenuRoot>
  );
}
