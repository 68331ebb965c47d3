import {
  ChartColumn,
  Flag,
  House,
  type LucideIcon,
  MessagesSquare,
  Settings as SettingsIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { HubPage } from '../../../electron/api/methods/desk.ts';
import { t } from '../../../electron/api/language.ts';
import { bridge, inBrowser } from '../../host/bridge.ts';
import { PickleGlyph } from '../../ui/controls.tsx';
import { FlashLine } from '../../ui/flash.tsx';
import { CheckpointsPage } from './checkpoints/checkpoints-page.tsx';
import { Home } from './home.tsx';
import { SessionsPage } from './sessions/sessions-page.tsx';
import { Settings } from './settings.tsx';
import { UsagePage } from './usage/usage-page.tsx';
import './hub.css';

const BROWSER_PAGES: string[] = ['sessions', 'usage', 'checkpoints'] satisfies HubPage[];

const useHub = create<{ page: HubPage }>(() => ({ page: inBrowser ? 'sessions' : 'home' }));
bridge.listen((event) => event.type === 'hubPage' && useHub.setState({ page: event.page }));

export function Hub(): ReactNode {
  const { page } = useHub();
  const pages: Record<HubPage, { label: string; icon: LucideIcon; content: ReactNode }> = {
    home: { label: t('Home'), icon: House, content: <Home /> },
    sessions: { label: t('Sessions'), icon: MessagesSquare, content: <SessionsPage /> },
    usage: { label: t('Usage'), icon: ChartColumn, content: <UsagePage /> },
    checkpoints: { label: t('Checkpoints'), icon: Flag, content: <CheckpointsPage /> },
    settings: { label: t('Settings'), icon: SettingsIcon, content: <Settings /> },
  };
  const offered = Object.entries(pages).filter(([name]) => !inBrowser || BROWSER_PAGES.includes(name));
  return (
    <div className="hub">
      <nav aria-label={t('Hub')}>
        <div className="brand">
          <PickleGlyph size={20} /> Pickle HUD
        </div>
        {offered.map(([name, { label, icon: Icon }]) => (
          <button
            key={name}
            type="button"
            aria-current={name === page ? 'page' : undefined}
            onClick={() => useHub.setState({ page: name as HubPage })}
          >
            <Icon size={15} aria-hidden />
            {label}
          </button>
        ))}
      </nav>
      <main>{pages[page].content}</main>
      <FlashLine />
    </div>
  );
}
