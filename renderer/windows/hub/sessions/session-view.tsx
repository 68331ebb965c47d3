import { Tabs } from '@base-ui/react/tabs';
import { CornerLeftUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../../../electron/api/model/catalog.ts';
import { t } from '../../../../electron/api/language.ts';
import { homeRelative, inert } from '../../../../electron/api/wording/words.ts';
import { AgentMark } from '../../../ui/agent-mark.tsx';
import { call, desk, inBrowser } from '../../../host/bridge.ts';
import { Button } from '../../../ui/controls.tsx';
import { showOutcome } from '../../../ui/flash.tsx';
import { PathText } from '../../../ui/path-text.tsx';
import { useHost } from '../../../host/host-store.ts';
import { useCall } from '../../../host/use-call.ts';
import { useNews } from '../../../host/session-news.ts';
import { Failure, Pending, SessionStatus, SessionTitle } from './parts.tsx';
import { SessionConversation } from './session-conversation.tsx';
import { Summary } from './summary.tsx';
import { Timeline } from './timeline.tsx';
import { goTo, type Selection, type SessionTab, showTab, useTab } from './view-store.ts';

async function showInDock(id: string): Promise<void> {
  const pickle = await call('keepSession', { id });
  await call('open', { id: pickle.id });
}

function Header({ session }: { session: SessionSummary }): ReactNode {
  const { id, agent, cwd, parentId } = session;
  const home = useHost((host) => host.shared.home);
  return (
    <header>
      {inBrowser && <title>{`${inert(session.title ?? t('Untitled session'))} — Pickle HUD`}</title>}
      <div className="session-heading">
        <AgentMark agent={agent} size={22} />
        <h2 className="truncate">
          <SessionTitle session={session} />
        </h2>
      </div>
      <div className="button-row">
        <SessionStatus session={session} />
        <PathText className="mono muted session-folder">{inert(homeRelative(cwd ?? '', home))}</PathText>
        {parentId !== null && (
          <Button onClick={() => goTo(parentId)}>
            <CornerLeftUp size={13} aria-hidden />
            {t('Parent session')}
          </Button>
        )}
        {parentId === null && !inBrowser && (
          <Button onClick={() => showOutcome(showInDock(id))}>{t('Show in dock')}</Button>
        )}
        <Button look="primary" onClick={() => showOutcome(desk('openHandoff', { id }))}>
          {t('Hand off…')}
        </Button>
      </div>
    </header>
  );
}

/** Mount it anew for another session. */
export function SessionView({ selection: { id, listedId, rowId } }: { selection: Selection }): ReactNode {
  const tab = useTab();
  const revision = useNews((news) => news.changedAt[listedId]);
  const answer = useCall('sessionOverview', { id }, revision);
  const overview = answer.value;
  if (!overview) return <Pending answer={answer} />;

  const session = overview.summary;
  const tabs: [SessionTab, string, ReactNode][] = [
    ['summary', t('Summary'), <Summary overview={overview} revision={revision} />],
    [
      'conversation',
      t('Conversation'),
      <SessionConversation key={rowId} session={session} rowId={rowId} revision={revision} />,
    ],
    ['timeline', t('Timeline'), <Timeline session={session} revision={revision} />],
  ];
  return (
    <Tabs.Root className="session-view" value={tab} onValueChange={showTab}>
      <Header session={session} />
      <Failure answer={answer} />
      <Tabs.List className="tabs" activateOnFocus>
        {tabs.map(([name, label]) => (
          <Tabs.Tab key={name} value={name}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {tabs.map(([name, , content]) => (
        <Tabs.Panel key={name} value={name} className="session-panel">
          {name === tab && content}
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  );
}
