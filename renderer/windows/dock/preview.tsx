import { type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { latestWords } from '../../../electron/api/wording/error-words.ts';
import { homeRelative } from '../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../electron/api/wording/worktree-words.ts';
import { bridge, call, desk } from '../../host/bridge.ts';
import { useHost, usePickle } from '../../host/host-store.ts';
import { AskedQuestion } from '../../question/asked-question.tsx';
import { Button } from '../../ui/controls.tsx';
import { showOutcome, FlashLine } from '../../ui/flash.tsx';
import { StatusBadge } from '../../ui/status.tsx';
import { relativeTime } from '../../ui/time.ts';
import { PathText } from '../../ui/path-text.tsx';
import './dock.css';

/** The panel's own border. */
const FRAME = 2;

const usePreviewed = create<{ id?: string }>(() => ({}));
bridge.listen((event) => event.type === 'preview' && usePreviewed.setState({ id: event.id }));

function Heading({ pickle: { title, status } }: { pickle: PickleSummary }): ReactNode {
  return (
    <header>
      <strong className="truncate">{title}</strong>
      <StatusBadge status={status} />
    </header>
  );
}

function Asking({ pickle }: { pickle: PickleSummary }): ReactNode {
  const { id } = pickle;
  const content = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) void desk('previewHeight', { height: entry.target.scrollHeight + FRAME });
    });
    if (content.current) observer.observe(content.current);
    return () => {
      observer.disconnect();
      void desk('previewHeight', { height: null });
    };
  }, []);
  return (
    <main
      className="panel asking"
      onPointerEnter={() => void desk('pointerInPreview', { inside: true })}
      onPointerLeave={() => void desk('pointerInPreview', { inside: false })}
    >
      <div ref={content} className="preview">
        <Heading pickle={pickle} />
        <AskedQuestion pickle={pickle} />
        <FlashLine />
        <Button look="link" onClick={() => showOutcome(call('open', { id }))}>
          {t('Open the card to type an answer')}
        </Button>
      </div>
    </main>
  );
}

export function Preview(): ReactNode {
  const pickle = usePickle(usePreviewed().id);
  const home = useHost((host) => host.shared.home);
  if (!pickle) return null;
  const { id, cwd, queued, updatedAt, question } = pickle;
  if (question) return <Asking key={`${id} ${question.id}`} pickle={pickle} />;
  return (
    <main className="panel preview">
      <Heading pickle={pickle} />
      <p>{latestWords(pickle) || t('No messages yet.')}</p>
      <footer>
        <PathText className="mono">{worktreeLabel(cwd) ?? homeRelative(cwd, home)}</PathText>
        <span>{queued ? t('{{queued}} queued', { queued }) : relativeTime(updatedAt)}</span>
      </footer>
    </main>
  );
}
