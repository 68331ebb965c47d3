// Which tiles are in sight when the dock's edge is too short for all.
import { byAttention, needOf } from '../../../electron/api/model/attention.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import type { TileGroup } from '../../../electron/api/model/tile-groups.ts';

/** Lengths along the dock, each with its gap, as in dock.css. Side by side, tiles cannot shrink. */
const LENGTHS = { tile: 50, lowestTile: 33, narrowestTile: 47, heading: 18, more: 28 };

export interface Fit {
  /** With only the tiles that are in sight. A folded group keeps all of its own. */
  groups: TileGroup[];
  hidden: PickleSummary[];
  /** The tiles are smaller than usual. */
  crowded: boolean;
}

export function lengthOf(groups: readonly TileGroup[], tile: number = LENGTHS.tile): number {
  const lengths = groups.map(({ folded, headed, pickles }) =>
    folded ? tile : pickles.length * tile + (headed ? LENGTHS.heading : 0),
  );
  return lengths.reduce((sum, length) => sum + length, 0);
}

/** Tiles shrink first. Then those that matter least make way: never one that needs the person for one that does not. */
export function fitted(groups: TileGroup[], room: number, vertical: boolean, open: readonly string[]): Fit {
  const tile = vertical ? LENGTHS.lowestTile : LENGTHS.narrowestTile;
  if (lengthOf(groups, tile) <= room) return { groups, hidden: [], crowded: lengthOf(groups) > room };
  const isWanted = (pickle: PickleSummary): number =>
    Number(needOf(pickle) !== null || open.includes(pickle.id));
  const inOrder = byAttention(groups.flatMap(({ pickles }) => pickles)).sort(
    (a, b) => isWanted(b) - isWanted(a),
  );
  const showing = (count: number): TileGroup[] => {
    const chosen = new Set(inOrder.slice(0, count));
    return groups.flatMap((group) => {
      const pickles = group.pickles.filter((pickle) => chosen.has(pickle));
      return pickles.length === 0 ? [] : group.folded ? group : { ...group, pickles };
    });
  };
  let count = 0;
  while (lengthOf(showing(count + 1), tile) <= room - LENGTHS.more) count++;
  const shown = showing(count);
  const inSight = new Set(shown.flatMap(({ pickles }) => pickles));
  return { groups: shown, hidden: inOrder.filter((pickle) => !inSight.has(pickle)), crowded: true };
}
