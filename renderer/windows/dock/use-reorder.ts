import { type PointerEvent as ReactPointerEvent, type RefObject, useState } from 'react';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { call, desk } from '../../host/bridge.ts';
import { trackDrag } from '../../host/window-drag.ts';

interface Reorder {
  /** In the order that dropping now would give. */
  tiles: PickleSummary[];
  lifted: string | undefined;
  press(id: string, event: ReactPointerEvent): void;
}

function moved(tiles: PickleSummary[], id: string, index: number): PickleSummary[] {
  return tiles
    .filter((tile) => tile.id !== id)
    .toSpliced(index, 0, ...tiles.filter((tile) => tile.id === id));
}

export function useReorder(
  tiles: PickleSummary[],
  list: RefObject<HTMLElement | null>,
  vertical: boolean,
): Reorder {
  const [drag, setDrag] = useState<{ id: string; index: number }>();

  const press = (id: string, event: ReactPointerEvent): void => {
    let index = 0;
    trackDrag(event, {
      start: () => void desk('hidePreview', {}),
      move: ({ clientX, clientY }) => {
        const slots = [...(list.current?.children ?? [])];
        const passed = slots
          .map((slot) => slot.getBoundingClientRect())
          .filter(({ bottom, right }) => (vertical ? clientY > bottom : clientX > right));
        index = Math.min(passed.length, slots.length - 1);
        slots[index]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
        setDrag({ id, index });
      },
      end: () =>
        void call('reorder', { ids: moved(tiles, id, index).map((tile) => tile.id) }).finally(() =>
          setDrag(undefined),
        ),
    });
  };
  return { tiles: drag ? moved(tiles, drag.id, drag.index) : tiles, lifted: drag?.id, press };
}
