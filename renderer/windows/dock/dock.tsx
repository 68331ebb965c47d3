import { LayoutList, Plus } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { docked } from '../../../electron/api/methods/snapshot.ts';
import { BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import { afterFolding, groupsOf, type TileGroup } from '../../../electron/api/model/tile-groups.ts';
import { PICKY } from '../../../electron/api/settings/routing.ts';
import { headingLabels, tileLabels } from '../../../electron/api/wording/titles.ts';
import { call, desk } from '../../host/bridge.ts';
import { IconButton } from '../../ui/controls.tsx';
import { useHost } from '../../host/host-store.ts';
import { dragWindow } from '../../host/window-drag.ts';
import { fitted, lengthOf } from './fit.ts';
import { Group, MoreTiles } from './group.tsx';
import { Tile } from './tile.tsx';
import './dock.css';

/** The rail's own border. */
const FRAME = 2;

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

/** By id. People find a tile by its label, so each round starts from the last. */
function useLabels(groups: TileGroup[]): Map<string, string> {
  const tiles = groups.flatMap(({ pickles }) => pickles);
  const [last, setLast] = useState({ titles: new Map<string, string>(), labels: new Map<string, string>() });
  const isKnown = ({ id, title }: { id: string; title: string }): boolean => last.titles.get(id) === title;
  if (tiles.length === last.titles.size && tiles.every(isKnown)) return last.labels;
  const found = tileLabels(
    tiles.map(({ title }) => title),
    tiles.map((tile) => (isKnown(tile) ? last.labels.get(tile.id) : undefined)),
  );
  const labels = new Map(tiles.map(({ id }, index) => [id, found[index] ?? '']));
  setLast({ titles: new Map(tiles.map(({ id, title }) => [id, title])), labels });
  return labels;
}

export function Dock(): ReactNode {
  const pickles = useHost((host) => host.pickles);
  const settings = useHost((host) => host.shared.settings);
  const { edge } = settings.dock;
  const vertical = edge === 'left' || edge === 'right';
  const all = groupsOf(docked(pickles), settings);
  const labels = useLabels(all);
  const headings = headingLabels(all.map(({ name }) => name));
  const [room, setRoom] = useState(Infinity);
  const { groups, hidden, crowded } = fitted(all, room, vertical, Object.keys(settings.openCards));
  const rail = useRef<HTMLElement>(null);
  const wanted = lengthOf(all);

  useLayoutEffect(() => {
    const settle = (): void => {
      const ends = [...(rail.current?.querySelectorAll<HTMLElement>(':scope > :not(.tiles)') ?? [])].reduce(
        (sum, end) => sum + (vertical ? end.offsetHeight : end.offsetWidth),
        FRAME,
      );
      void desk('dockLength', { length: ends + wanted }).then((most) => setRoom(most - ends));
    };
    settle();
    // Another display has another length.
    addEventListener('resize', settle);
    return () => removeEventListener('resize', settle);
  }, [wanted, vertical, settings.dock.displayId]);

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
      <div className="tiles" data-crowded={crowded}>
        {groups.map((group) => (
          <Group
            key={group.key}
            {...{ group, labels, vertical }}
            heading={headings[all.findIndex(({ key }) => key === group.key)]}
            onFold={() => void call('updateSettings', { foldedGroups: afterFolding(all, group.key) })}
          />
        ))}
        {hidden.length > 0 && <MoreTiles hidden={hidden} />}
      </div>
      <div className="dock-end">
        <IconButton
          repeats
          icon={LayoutList}
          label={t('Overview')}
          onClick={() => void desk('toggleOverview', {})}
        />
        <IconButton icon={Plus} label={t('New Pickle')} onClick={() => void desk('newMenu', {})} />
      </div>
    </nav>
  );
}
