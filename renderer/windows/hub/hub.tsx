import {
  ChartColumn,
  Flag,
  FolderGit2,
  House,
  type LucideIcon,
  MessagesSquare,
  Settings as SettingsIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { HUB_PAGES, type HubPage } from '../../../electron/api/methods/desk.ts';
import { t } from '../../../electron/api/language.ts';
import { go, oneOf, useAddress } from '../../explore/address.ts';
import { bridge, inBrowser } from '../../host/bridge.ts';
import { PickleGlyph } from '../../ui/controls.tsx';
import { FlashLine } from '../../ui/flash.tsx';
import { CheckpointsPage } from './checkpoints/checkpoints-page.tsx';
import { WorktreesPage } from './checkpoints/worktrees-page.tsx';
import { Home } from './home.tsx';
import { SessionsPage } from './sessions/sessions-page.tsx';
import { Settings } from './settings.tsx';
import { UsagePage } from './usage/usage-page.tsx';
import './hub.css';

const OFFERED: readonly HubPage[] = inBrowser ? ['sessions', 'usage', 'checkpoints'] : HUB_PAGES;

bridge.listen((event) => event.type === 'hubPage' && go({ page: event.page }));

export function Hub(): ReactNode {
  const page = useAddress(({ page }) => oneOf(OFFERED, page)) ?? (inBrowser ? 'sessions' : 'home');
  const pages: Record<HubPage, { label: string; icon: LucideIcon; content: ReactNode }> = {
    home: { label: t('Home'), icon: House, content: <Home /> },
    sessions: { label: t('Sessions'), icon: MessagesSquare, content: <SessionsPage /> },
    usage: { label: t('Usage'), icon: ChartColumn, content: <UsagePage /> },
    checkpoints: { label: t('Checkpoints'), icon: Flag, content: <CheckpointsPage /> },
    worktrees: { label: t('Worktrees'), icon: FolderGit2, content: <WorktreesPage /> },
    settings: { label: t('Settings'), icon: SettingsIcon, content: <Settings /> },
  };
  const offered = Object.entries(pages).filter(([name]) => oneOf(OFFERED, name));
  return (
    <div className="hub">
      <nav aria-label={t('Hub')}>
        <div className="brand">
          <PickleGlyph size={20} /> <span>Pickle HUD</span>
        </div>
        {offered.map(([name, { label, icon: Icon }]) => (
          <button
            key={name}
            type="button"
            aria-current={name === page ? 'page' : undefined}
            onClick={() => go({ page: name })}
          >
            <Icon size={15} aria-hidden />
            {label}
          </button>
        ))}
      </nav>
      <main tabIndex={-1}>{pages[page].content}</main>
      <FlashLine />
    </div>
  );
}
