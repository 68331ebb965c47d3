import { Crosshair, Files, Pin, Sparkles } from 'lucide-react';
import { type MouseEvent, type PointerEvent, type ReactNode, useEffect, useRef } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { PICKY } from '../../../electron/api/settings/routing.ts';
import { statusLabel } from '../../../electron/api/wording/words.ts';
import { AGENT_NAMES, BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import { AgentMark } from '../../ui/agent-mark.tsx';
import { desk } from '../../host/bridge.ts';
import { PickleGlyph } from '../../ui/controls.tsx';
import { isMac, useHost } from '../../host/host-store.ts';
import { StatusIcon } from '../../ui/status.tsx';

const HOVER_DELAY_MS = 250;

function middleOf(element: Element): { x: number; y: number } {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

interface TileProps {
  pickle: Pick<
    PickleSummary,
    'id' | 'title' | 'status' | 'unread' | 'role' | 'agent' | 'driven' | 'conflict'
  >;
  /** What tells it from the other tiles. */
  label?: string;
  /** It gives up its colour, so that the others stand out. */
  settled?: boolean;
  lifted?: boolean;
  onPress?: (event: PointerEvent) => void;
}

export function Tile({
  pickle,
  label = pickle.title,
  settled = false,
  lifted = false,
  onPress,
}: TileProps): ReactNode {
  const { id, title, status, unread, role, agent, driven, conflict } = pickle;
  const armed = useHost(({ shared: { settings } }) =>
    settings.nextTarget === id ? 'next' : settings.pinned === id ? 'pinned' : null,
  );
  const Mark = armed === 'next' ? Crosshair : armed === 'pinned' ? Pin : conflict ? Files : null;
  const isPlain = driven && agent === BUNDLED_AGENT;
  const facts = [
    title,
    !isPlain && AGENT_NAMES[agent],
    statusLabel(status),
    unread && t('unread'),
    armed === 'next' && t('gets the next Picky input'),
    armed === 'pinned' && t('pinned'),
    conflict && t('shares a file with another session'),
  ];
  const open = useHost((host) => id in host.shared.settings.openCards);
  const hover = useRef<number>(undefined);
  useEffect(() => () => window.clearTimeout(hover.current), []);

  const enter = ({ currentTarget, buttons }: PointerEvent): void => {
    if (buttons || id === PICKY) return;
    hover.current = window.setTimeout(
      () => void desk('showPreview', { id, at: middleOf(currentTarget) }),
      HOVER_DELAY_MS,
    );
  };
  const leave = (): void => {
    window.clearTimeout(hover.current);
    void desk('hidePreview', {});
  };
  const click = ({ ctrlKey, currentTarget }: MouseEvent): void => {
    if (!ctrlKey) void desk('toggleCard', { id, at: middleOf(currentTarget) });
    // macOS has already made a context click of it.
    else if (!isMac()) void desk('tileMenu', { id });
  };

  return (
    <button
      type="button"
      className="tile"
      data-status={status}
      data-settled={settled}
      data-lifted={lifted}
      aria-pressed={open}
      data-armed={armed !== null}
      aria-label={facts.filter(Boolean).join(', ')}
      onPointerEnter={enter}
      onPointerLeave={leave}
      onPointerDown={(press) => {
        window.clearTimeout(hover.current);
        onPress?.(press);
      }}
      onClick={click}
      onContextMenu={() => void desk('tileMenu', { id })}
    >
      <span className="tile-glyph">
        {role === 'main' ? (
          <Sparkles size={20} aria-hidden />
        ) : isPlain ? (
          <PickleGlyph size={22} />
        ) : (
          <AgentMark agent={agent} size={20} driven={driven} />
        )}
        {status !== 'idle' && (
          <span className="tile-status">
            <StatusIcon status={status} size={11} />
          </span>
        )}
      </span>
      <span className="tile-label">{label}</span>
      {unread && <span className="unread-dot" />}
      {Mark && (
        <span className="tile-mark" data-warning={!armed}>
          <Mark size={9} strokeWidth={3} aria-hidden />
        </span>
      )}
    </button>
  );
}
