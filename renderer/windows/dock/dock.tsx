import { Plus } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react';
import { t } from '../../../electron/api/language.ts';
import { BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import { PICKY } from '../../../electron/api/settings/routing.ts';
import { docked } from '../../../electron/api/methods/snapshot.ts';
import { desk } from '../../host/bridge.ts';
import { IconButton } from '../../ui/controls.tsx';
import { useHost } from '../../host/host-store.ts';
import { dragWindow } from '../../host/window-drag.ts';
import { Tile } from './tile.tsx';
import { useReorder } from './use-reorder.ts';
import './dock.css';

/** Picky has its tile before its session exists. */
const UNUSED_PICKY = {
  id: PICKY,
  title: 'Picky',
  status: 'idle',
  unread: false,
  role: 'main',
  agent: BUNDLED_AGENT,
  driven: true,
  conflict: false,
} as const;

export function Dock(): ReactNode {
  const pickles = useHost((host) => host.pickles);
  const edge = useHost((host) => host.shared.settings.dock.edge);
  const vertical = edge === 'left' || edge === 'right';
  const tiles = useMemo(() => docked(pickles), [pickles]);
  const list = useRef<HTMLDivElement>(null);
  const rail = useRef<HTMLElement>(null);
  const reorder = useReorder(tiles, list, vertical);

  useLayoutEffect(() => {
    // The window is as long as the rail would be with nothing scrolled out of view.
    const parts = [...(rail.current?.children ?? [])].map((part) =>
      vertical ? part.scrollHeight : part.scrollWidth,
    );
    void desk('dockLength', { length: parts.reduce((sum, length) => sum + length, 2) });
  }, [tiles.length, vertical]);

  return (
    <nav
      ref={rail}
      className="panel dock"
      data-edge={edge}
      data-vertical={vertical}
      aria-label={t('Pickles')}
    >
      <button
        type="button"
        className="grip"
        aria-label={t('Pickle HUD menu; drag to move the dock')}
        onPointerDown={(press) => dragWindow(press, 'move')}
        onClick={() => void desk('appMenu', {})}
        onContextMenu={() => void desk('appMenu', {})}
      />
      <div className="picky-slot">
        <Tile pickle={pickles.find(({ role }) => role === 'main') ?? UNUSED_PICKY} />
      </div>
      <div
        ref={list}
        className="tiles"
        onWheel={(wheel) => !vertical && list.current?.scrollBy({ left: wheel.deltaY })}
      >
        {reorder.tiles.map((pickle) => (
          <Tile
            key={pickle.id}
            pickle={pickle}
            lifted={pickle.id === reorder.lifted}
            onPress={(press) => reorder.press(pickle.id, press)}
          />
        ))}
      </div>
      <div className="dock-end">
        <IconButton icon={Plus} label={t('New Pickle')} onClick={() => void desk('newMenu', {})} />
      </div>
    </nav>
  );
}
