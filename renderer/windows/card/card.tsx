import { type ReactNode, useEffect } from 'react';
import { can, obstacleTo } from '../../../electron/api/model/availability.ts';
import type { DragHandle } from '../../../electron/api/methods/desk.ts';
import { t } from '../../../electron/api/language.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { letterOf } from '../../../electron/api/model/keys.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { folderName, statusLabel } from '../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../electron/api/wording/worktree-words.ts';
import { Conversation } from '../../conversation/conversation.tsx';
import { call, desk } from '../../host/bridge.ts';
import { PickleGlyph } from '../../ui/controls.tsx';
import { cancelDictation, useDictation } from '../../input/dictation-store.ts';
import { takesDrops } from '../../input/given-files.ts';
import { showOutcome, FlashLine, useRefusalWhile } from '../../ui/flash.tsx';
import { usePickle } from '../../host/host-store.ts';
import { holdsCommand } from '../../host/keys.ts';
import { StatusIcon } from '../../ui/status.tsx';
import { dragWindow } from '../../host/window-drag.ts';
import { QuestionForm } from '../../question/question-form.tsx';
import { useWindowEvent } from '../../ui/use-window-event.ts';
import { WorktreeNotices } from '../../worktrees/card-notices.tsx';
import { isFailure } from '../../../electron/api/model/session.ts';
import { BranchOffer } from './branch-offer.tsx';
import { id, loadEarlierRows, setFindText, useCard } from './card-store.ts';
import { Composer, composerIn } from './composer.tsx';
import { useFind } from './find.tsx';
import { Header } from './header.tsx';
import { Notices, retry } from './notices.tsx';
import { PinnedList } from './pinned-list.tsx';
import { QueueList, UnderWay } from './queue-list.tsx';
import { Conflicts, Continuations } from './relations.tsx';
import { RewindPicker } from './rewind-picker.tsx';
import { TaskProgress } from './task-progress.tsx';
import { WatchedFooter } from './watched-footer.tsx';
import './card.css';

const RESIZE_HANDLES: DragHandle[] = ['n', 's', 'e', 'w', 'ne', 'nw', 'se', 'sw'];

function useCardKeys(stoppable: boolean): void {
  useWindowEvent('keydown', (event) => {
    const taken =
      event.defaultPrevented || event.isComposing || (event.target as Element).closest('.menu, .dialog');
    if (taken || document.querySelector('.menu, .dialog')) return;
    const { findText } = useCard.getState();
    if (event.key === 'Escape' && useDictation.getState().phase !== 'off') cancelDictation();
    else if (event.key === 'Escape' && findText !== null) setFindText(null);
    else if (event.key === 'Escape') void desk('closeWindow', {});
    if (letterOf(event) === 'f' && holdsCommand(event)) setFindText(findText ?? '');
    if (event.key === '.' && holdsCommand(event) && stoppable) showOutcome(call('stop', { id }));
    if (letterOf(event) === 'a' && event.shiftKey && holdsCommand(event))
      document.querySelector<HTMLElement>('.question fieldset :enabled')?.focus();
  });
}

function invitation({ status, driven, role, cwd, agent: agentId }: PickleSummary): string {
  const agent = AGENT_NAMES[agentId];
  if (!driven) return t('No messages yet.');
  if (status === 'running') return t('Starting {{agent}}…', { agent });
  if (status === 'waiting') return statusLabel(status);
  if (role === 'main') return t('Ask Picky anything, or have it start a Pickle.');
  return t('What should {{agent}} do in {{folder}}?', {
    agent,
    folder: worktreeLabel(cwd) ?? folderName(cwd),
  });
}

function Transcript({ pickle }: { pickle: PickleSummary }): ReactNode {
  const { from, rows, generation, sent } = useCard();
  const failed = isFailure(pickle.status);
  const { bar, ...found } = useFind();
  return (
    <div className="transcript">
      {bar}
      {rows.length > 0 ? (
        <Conversation
          key={generation}
          kind="pickle"
          session={pickle}
          {...found}
          from={from}
          rows={rows}
          followSignal={sent}
          onReachStart={() => showOutcome(loadEarlierRows())}
          onRetry={failed && pickle.driven ? retry : undefined}
        />
      ) : (
        <div className="empty-state">
          <PickleGlyph size={32} />
          {invitation(pickle)}
        </div>
      )}
      {pickle.status === 'compacting' && (
        <div className="compacting">
          <strong>
            <StatusIcon status="running" size={15} /> {t('Compacting…')}
          </strong>
          <span className="muted">{t('Keep typing: your messages run afterwards.')}</span>
        </div>
      )}
    </div>
  );
}

export function Card(): ReactNode {
  const pickle = usePickle(id);
  const card = useCard((store) => store.card);
  const pickingRewind = useCard((store) => store.pickingRewind);
  useCardKeys(pickle !== undefined && can('stop', pickle));
  // Between them, these meet every obstacle that passes by itself.
  useRefusalWhile(pickle ? obstacleTo('retry', pickle) : null);
  useRefusalWhile(pickle ? obstacleTo('compact', pickle) : null);
  useRefusalWhile(pickle ? obstacleTo('stop', pickle) : null);
  useEffect(() => {
    document.title = pickle?.title ?? '';
  }, [pickle?.title]);
  const isDrawn = pickle !== undefined && card !== null;
  useEffect(() => {
    if (isDrawn) void desk('takeKeys', {});
  }, [isDrawn]);

  if (!isDrawn) {
    return (
      <main className="panel empty-state">
        <span className="if-slow">{t('Reading the session…')}</span>
        <FlashLine />
      </main>
    );
  }
  const [question, ...more] = card.questions;
  return (
    <main className="panel card" {...(pickle.capabilities && takesDrops(composerIn(pickle.cwd)))}>
      <Header pickle={pickle} card={card} />
      <PinnedList pinned={card.pinned} />
      <Transcript pickle={pickle} />
      <div className="tray">
        <UnderWay queue={card.queue} />
        {question && (
          <QuestionForm key={question.id} pickle={pickle} question={question} more={more.length} takesKeys />
        )}
        <WorktreeNotices pickle={pickle} card={card}>
          <Notices pickle={pickle} card={card} />
        </WorktreeNotices>
        <BranchOffer pickle={pickle} />
        <Conflicts id={pickle.id} card={card} />
        <Continuations pickle={pickle} />
        <TaskProgress pickle={pickle} />
        <QueueList queue={card.queue} />
        {card.extensionLines.length > 0 && (
          <pre className="extension-lines mono">{card.extensionLines.join('\n')}</pre>
        )}
      </div>
      <footer>
        <FlashLine />
        {!pickle.driven && <WatchedFooter pickle={pickle} />}
        {pickle.capabilities && <Composer pickle={pickle} />}
      </footer>
      {pickingRewind && <RewindPicker pickle={pickle} />}
      {RESIZE_HANDLES.map((handle) => (
        <div
          key={handle}
          className="resize"
          data-handle={handle}
          onPointerDown={(press) => dragWindow(press, handle)}
        />
      ))}
    </main>
  );
}
