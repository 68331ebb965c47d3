import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Toast as ToastContent } from '../../../electron/api/methods/desk.ts';
import { phraseOf, say, t } from '../../../electron/api/language.ts';
import { bridge, call, desk } from '../../host/bridge.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import './dock.css';

const useToast = create<{ toast?: ToastContent }>(() => ({}));
bridge.listen((event) => event.type === 'toast' && useToast.setState({ toast: event.toast }));

const close = (): void => void desk('closeWindow', {});

function undo(id: string): void {
  call('restore', { id }).then(close, (error: unknown) =>
    useToast.setState({ toast: { words: phraseOf(error) } }),
  );
}

/** The window is as tall as what it holds. */
function fitWindow(panel: HTMLElement): () => void {
  const sizes = new ResizeObserver(() => void desk('toastHeight', { height: panel.offsetHeight }));
  sizes.observe(panel);
  return () => sizes.disconnect();
}

export function Toast(): ReactNode {
  const { toast } = useToast();
  if (!toast) return null;
  const { words, undo: archived, title, open } = toast;
  const dismiss = <IconButton icon={X} label={t('Dismiss')} onClick={close} />;
  return (
    <main ref={fitWindow} className={title === undefined ? 'panel toast' : 'panel toast reply'}>
      {title !== undefined && (
        <header>
          <strong className="truncate">{title}</strong>
          <Button look="link" onClick={() => void call('open', { id: open }).finally(close)}>
            {t('Open')}
          </Button>
          {dismiss}
        </header>
      )}
      <p role="status">{say(words)}</p>
      {archived && (
        <Button look="link" onClick={() => undo(archived)}>
          {t('Undo')}
        </Button>
      )}
      {title === undefined && dismiss}
    </main>
  );
}
