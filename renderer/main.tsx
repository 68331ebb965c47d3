import { type ComponentType, type ReactNode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import type { Page } from '../electron/api/desk.ts';
import { applyPreferences } from './explore/preferences.ts';
import { desk, inBrowser, query } from './shared/bridge.ts';
import { keepCaret } from './shared/caret.ts';
import { mirrorHost, useHost } from './shared/host-store.ts';
import './shared/quitting.ts';
import './shared/tokens.css';
import './shared/base.css';

/** Each window loads only its own page. */
const PAGES: Record<Page, () => Promise<ComponentType>> = {
  dock: async () => (await import('./dock/dock.tsx')).Dock,
  preview: async () => (await import('./dock/preview.tsx')).Preview,
  toast: async () => (await import('./dock/toast.tsx')).Toast,
  card: async () => (await import('./card/card.tsx')).Card,
  hub: async () => (await import('./hub/hub.tsx')).Hub,
  handoff: async () => (await import('./handoff/handoff.tsx')).Handoff,
  quick: async () => (await import('./quick-input/quick-input.tsx')).QuickInput,
  sketch: async () => (await import('./sketch/sketch.tsx')).Sketch,
  report: async () => (await import('./report/report.tsx')).Report,
};

const page = (inBrowser && query('page') !== 'handoff' ? 'hub' : query('page')) as Page;
document.documentElement.dataset.page = page;
const [Content] = await Promise.all([PAGES[page](), mirrorHost()]);
if (inBrowser) applyPreferences();
keepCaret();

function Root(): ReactNode {
  const language = useHost((host) => host.shared.language);
  useEffect(() => void desk('ready', {}), []);
  // Every phrase is looked up again when the language changes.
  return <Content key={language} />;
}

createRoot(document.getElementById('root') as HTMLElement).render(<Root />);
