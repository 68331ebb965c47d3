import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../electron/api/model/agents.ts';
import { obstacleTo } from '../../electron/api/model/availability.ts';
import type { PickleSummary } from '../../electron/api/model/pickle.ts';
import { WORKTREE_PATH } from '../../electron/api/model/worktrees.ts';
import { call } from '../host/bridge.ts';
import { useAgents } from '../host/use-agents.ts';
import { showOutcome } from '../ui/flash.tsx';
import { MenuAction, MenuGroup, Submenu } from '../ui/menu.tsx';
import { merge, useCardWorktree } from './card-worktree.ts';

export function DuplicateIntoWorktree({ pickle }: { pickle: PickleSummary }): ReactNode {
  const agents = [...new Set([pickle.agent, ...useAgents()])];
  const duplicate = async (agent: AgentId): Promise<void> =>
    call('open', { id: (await call('duplicateIntoWorktree', { id: pickle.id, agent })).id });
  return (
    <Submenu label={t('Duplicate into a worktree')} obstacle={obstacleTo('duplicateElsewhere', pickle)}>
      {agents.map((agent) => (
        <MenuAction key={agent} label={AGENT_NAMES[agent]} onChoose={() => showOutcome(duplicate(agent))} />
      ))}
    </Submenu>
  );
}

export function WorktreeMenuGroup({ pickle: { id, cwd } }: { pickle: PickleSummary }): ReactNode {
  if (!WORKTREE_PATH.test(cwd)) return null;
  return (
    <MenuGroup label={t('WORKTREE')}>
      <MenuAction label={t('Merge')} onChoose={() => showOutcome(merge(id))} />
      <MenuAction label={t('Remove…')} onChoose={() => useCardWorktree.setState({ removing: true })} />
    </MenuGroup>
  );
}
