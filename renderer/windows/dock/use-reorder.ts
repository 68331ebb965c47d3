// Not @dnd-kit, which would add 44 kB and about 7 ms to the dock's first paint. A card's keys move its tile too.
import { type PointerEvent as ReactPointerEvent, useState } from 'react';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { movedTo } from '../../../electron/api/model/tile-groups.ts';
import { call, desk } from '../../host/bridge.ts';
import { trackDrag } from '../../host/window-drag.ts';

interface Reorder {
  /** In the order that dropping now would give. */
  tiles: PickleSummary[];
  lifted: string | undefined;
  press(id: string, event: ReactPointerEvent): void;
}

/** For the tiles of one group, which are all the tiles in their parent. */
export function useReorder(tiles: PickleSummary[], vertical: boolean): Reorder {
  const [drag, setDrag] = useState<{ id: string; index: number }>();

  const press = (id: string, event: ReactPointerEvent): void => {
    const group = event.currentTarget.parentElement;
    let index = 0;
    trackDrag(event, {
      start: () => void desk('hidePreview', {}),
      move: ({ clientX, clientY }) => {
        const slots = [...(group?.querySelectorAll('.tile') ?? [])];
        const passed = slots
          .map((slot) => slot.getBoundingClientRect())
          .filter(({ bottom, right }) => (vertical ? clientY > bottom : clientX > right));
        index = Math.min(passed.length, slots.length - 1);
        setDrag({ id, index });
      },
      end: () => void call('reorder', { ids: movedTo(tiles, id, index) }).finally(() => setDrag(undefined)),
    });
  };
  const order = drag && movedTo(tiles, drag.id, drag.index);
  return {
    tiles: order ? tiles.toSorted((a, b) => order.indexOf(a.id) - order.indexOf(b.id)) : tiles,
    lifted: drag?.id,
    press,
  };
}
