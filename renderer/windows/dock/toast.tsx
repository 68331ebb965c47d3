import { X } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { create } from 'zustand';
import type { Toast as ToastContent } from '../../../electron/api/methods/desk.ts';
import { say, t } from '../../../electron/api/language.ts';
import { bridge, call, desk } from '../../host/bridge.ts';
import { describeBinding } from '../../../electron/api/settings/shortcuts.ts';
import { useHost } from '../../host/host-store.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import './dock.css';

const useToast = create<{ toast?: ToastContent }>(() => ({}));
bridge.listen((event) => event.type === 'toast' && useToast.setState({ toast: event.toast }));

const close = (): void => void desk('closeWindow', {});

/** Most toasts are one plain line. */
const Markdown = lazy(async () => ({ default: (await import('../../conversation/markdown.tsx')).Markdown }));

/** The window is as tall as what it holds. */
function fitWindow(panel: HTMLElement): () => void {
  const sizes = new ResizeObserver(() => void desk('toastHeight', { height: panel.offsetHeight }));
  sizes.observe(panel);
  return () => sizes.disconnect();
}

function NextKeys(): ReactNode {
  const { settings, platform } = useHost((host) => host.shared);
  return <small className="muted">{describeBinding(settings.shortcuts.focusDock, platform)}</small>;
}

export function Toast(): ReactNode {
  const { toast } = useToast();
  if (!toast) return null;
  const { words, offer, reply } = toast;
  const dismiss = <IconButton icon={X} label={t('Dismiss')} onClick={close} />;
  if (reply) {
    return (
      <main ref={fitWindow} className="panel toast reply">
        <header>
          <strong className="truncate">{reply.title}</strong>
          <Button look="link" onClick={() => void call('open', { id: reply.id }).finally(close)}>
            {t('Open')}
          </Button>
          {dismiss}
        </header>
        <div role="status">
          <Suspense>
            <Markdown text={say(words)} />
          </Suspense>
        </div>
      </main>
    );
  }
  return (
    <main ref={fitWindow} className="panel toast">
      <p role="status">
        {say(words)}
        {offer === 'next' && <NextKeys />}
      </p>
      {offer && (
        <Button look="link" onClick={() => void desk(offer === 'undo' ? 'undoArchive' : 'attendNext', {})}>
          {offer === 'undo' ? t('Undo') : t('Open')}
        </Button>
      )}
      {dismiss}
    </main>
  );
}
