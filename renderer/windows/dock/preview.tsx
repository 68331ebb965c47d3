import type { ReactNode } from 'react';
import { create } from 'zustand';
import { t } from '../../../electron/api/language.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { bridge } from '../../host/bridge.ts';
import { useHost, usePickle } from '../../host/host-store.ts';
import { StatusBadge } from '../../ui/status.tsx';
import { relativeTime } from '../../ui/time.ts';
import './dock.css';

const usePreviewed = create<{ id?: string }>(() => ({}));
bridge.listen((event) => event.type === 'preview' && usePreviewed.setState({ id: event.id }));

export function Preview(): ReactNode {
  const pickle = usePickle(usePreviewed().id);
  const home = useHost((host) => host.shared.home);
  if (!pickle) return null;
  const { title, status, preview, cwd, queued, updatedAt } = pickle;
  return (
    <main className="panel preview">
      <header>
        <strong className="truncate">{title}</strong>
        <StatusBadge status={status} />
      </header>
      <p>{preview || t('No messages yet.')}</p>
      <footer>
        <span className="truncate mono">{homeRelative(cwd, home)}</span>
        <span>{queued ? t('{{queued}} queued', { queued }) : relativeTime(updatedAt)}</span>
      </footer>
    </main>
  );
}
