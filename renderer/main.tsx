import { type ComponentType, type ReactNode, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import type { Page } from '../electron/api/methods/desk.ts';
import { applyPreferences } from './explore/preferences.ts';
import { desk, inBrowser, query } from './host/bridge.ts';
import { Boundary } from './ui/boundary.tsx';
import { keepCaret } from './ui/caret.ts';
import { mirrorHost, useHost } from './host/host-store.ts';
import './host/quitting.ts';
import './ui/tokens.css';
import './ui/base.css';

/** Each window loads only its own page. */
const PAGES: Record<Page, () => Promise<ComponentType>> = {
  dock: async () => (await import('./windows/dock/dock.tsx')).Dock,
  preview: async () => (await import('./windows/dock/preview.tsx')).Preview,
  toast: async () => (await import('./windows/dock/toast.tsx')).Toast,
  card: async () => (await import('./windows/card/card-window.tsx')).CardWindow,
  hub: async () => (await import('./windows/hub/hub.tsx')).Hub,
  changes: async () => (await import('./windows/changes/changes.tsx')).ChangesWindow,
  handoff: async () => (await import('./windows/handoff/handoff.tsx')).Handoff,
  quick: async () => (await import('./windows/quick-input/quick-input.tsx')).QuickInput,
  overview: async () => (await import('./windows/overview/overview.tsx')).Overview,
  sketch: async () => (await import('./windows/sketch/sketch.tsx')).Sketch,
  report: async () => (await import('./windows/report/report.tsx')).Report,
};

const page = (inBrowser && query('page') !== 'handoff' ? 'hub' : query('page')) as Page;
document.documentElement.dataset.page = page;
const [Content] = await Promise.all([PAGES[page](), mirrorHost()]);
if (inBrowser) applyPreferences();
keepCaret();

const close = (): void => void desk('closeWindow', {});

function Root(): ReactNode {
  const language = useHost((host) => host.shared.language);
  useEffect(() => void desk('ready', {}), []);
  // Every phrase is looked up again when the language changes.
  return (
    <Boundary key={language} className="panel empty-state" onClose={page === 'dock' ? undefined : close}>
      <Content />
    </Boundary>
  );
}

createRoot(document.getElementById('root') as HTMLElement).render(<Root />);
