import { Folder, FolderGit2, GitBranch, Search, X } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { can } from '../../../electron/api/model/availability.ts';
import { t } from '../../../electron/api/language.ts';
import { AGENT_NAMES, BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import type { CardState, PickleSummary } from '../../../electron/api/model/pickle.ts';
import { homeRelative, tokenCount } from '../../../electron/api/wording/words.ts';
import { worktreeFolder } from '../../../electron/api/wording/worktree-words.ts';
import { AgentMark } from '../../ui/agent-mark.tsx';
import { call, desk } from '../../host/bridge.ts';
import { IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { InlineEditor } from '../../input/inline-editor.tsx';
import { useUnsentValue } from '../../input/use-unsent.ts';
import { StatusBadge } from '../../ui/status.tsx';
import { PathText } from '../../ui/path-text.tsx';
import { dragWindow } from '../../host/window-drag.ts';
import { CardMenu } from './card-menu.tsx';
import { ChangeCount } from './change-count.tsx';
import { id, setFindText, useCard } from './card-store.ts';
import { Cost } from './cost.tsx';
import { ModelPicker, ModePicker, ThinkingPicker } from './model-pickers.tsx';

const NEARLY_FULL_PERCENT = 80;

function Title({ title }: { title: string }): ReactNode {
  const [renaming, setRenaming] = useState(false);
  const { left, keep, drop } = useUnsentValue({ field: `title ${id}`, id });
  const finish = useCallback(
    (text: string | null): void => {
      if (text !== null) showOutcome(call('configure', { id, title: text }));
      drop();
    },
    [drop],
  );
  // A crash is one more way to leave the field, which keeps the change.
  useEffect(() => {
    if (left !== null) finish(left);
  }, [left, finish]);
  if (renaming) {
    const done = (text: string | null): void => {
      setRenaming(false);
      finish(text);
    };
    return <InlineEditor isKeptOnClose label={t('Title')} initial={title} onType={keep} onDone={done} />;
  }
  return (
    <h1>
      <button type="button" className="truncate" title={t('Rename')} onClick={() => setRenaming(true)}>
        {title}
      </button>
    </h1>
  );
}

function ContextGauge({ card: { contextTokens: tokens, model } }: { card: CardState }): ReactNode {
  if (tokens === null) return null;
  if (!model?.contextWindow) return <span title={t('Context')}>{tokenCount(tokens)}</span>;
  const percent = Math.min(100, Math.round((100 * tokens) / model.contextWindow));
  const detail = t('Context: {{used}} of {{window}} tokens', {
    used: tokenCount(tokens),
    window: tokenCount(model.contextWindow),
  });
  return (
    <span
      className="gauge"
      role="meter"
      aria-label={t('Context')}
      aria-valuenow={percent}
      aria-valuetext={detail}
      title={detail}
      data-high={percent >= NEARLY_FULL_PERCENT}
    >
      <span className="gauge-track">
        <span style={{ width: `${percent}%` }} />
      </span>
      {percent}%
    </span>
  );
}

function FindButton(): ReactNode {
  const isOpen = useCard(({ findText }) => findText !== null);
  return (
    <IconButton
      icon={Search}
      label={t('Find in the conversation')}
      aria-pressed={isOpen}
      onClick={() => setFindText(isOpen ? null : '')}
    />
  );
}

export function Header({ pickle, card }: { pickle: PickleSummary; card: CardState }): ReactNode {
  const home = useHost((host) => host.shared.home);
  const inWorktree = worktreeFolder(pickle.cwd);
  const configurable = pickle.driven && can('configure', pickle);
  return (
    <header
      className="card-header"
      onPointerDown={(press) => {
        // Menus are drawn elsewhere, but their events come through here.
        const { target, currentTarget } = press;
        if (
          target instanceof Element &&
          currentTarget.contains(target) &&
          !target.closest('input, .picker, .icon-button')
        )
          dragWindow(press, 'move');
      }}
    >
      <div className="header-line">
        {(!pickle.driven || pickle.agent !== BUNDLED_AGENT) && (
          <AgentMark agent={pickle.agent} size={18} driven={pickle.driven} />
        )}
        <Title title={pickle.title} />
        <FindButton />
        <CardMenu pickle={pickle} />
        <IconButton icon={X} label={t('Close card')} onClick={() => void desk('closeWindow', {})} />
      </div>
      <div className="header-line facts">
        <span role="status" className="card-status">
          <StatusBadge status={pickle.status} />
        </span>
        <ModelPicker card={card} agent={AGENT_NAMES[pickle.agent]} enabled={configurable} />
        <ThinkingPicker card={card} enabled={configurable} />
        <ModePicker card={card} enabled={configurable} />
      </div>
      <div className="header-line place mono">
        {inWorktree ? (
          <FolderGit2 size={11} role="img" aria-label={t('In a worktree')} />
        ) : (
          pickle.cwd && <Folder size={11} aria-hidden />
        )}
        <PathText title={pickle.cwd}>{inWorktree ?? homeRelative(pickle.cwd, home)}</PathText>
        {card.gitBranch && (
          <>
            <GitBranch size={11} aria-hidden />
            <span className="truncate">{card.gitBranch}</span>
          </>
        )}
        <ChangeCount key={pickle.id} pickle={pickle} />
        <span className="spent">
          <ContextGauge card={card} />
          <Cost pickle={pickle} recorded={card.cost} />
        </span>
      </div>
    </header>
  );
}
