// Where windows go, as pure arithmetic on work areas.
import type { Point, Size } from 'electron';
import type { DragHandle } from '../../api/methods/desk.ts';
import type { DockPlace, Rectangle } from '../../api/settings/settings.ts';

export const DOCK_THICKNESS = 54;
export const MIN_CARD: Size = { width: 360, height: 320 };
const EDGE_GAP = 4;
const DOCK_GAP = 10;
/** Leaves the title of the card below in sight. */
const CASCADE = 34;

const clamp = (value: number, low: number, high: number): number =>
  Math.round(Math.max(low, Math.min(value, high)));
const isVertical = (edge: DockPlace['edge']): boolean => edge === 'left' || edge === 'right';

export function middleOf({ x, y, width, height }: Rectangle): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** Moves `bounds`, and shrinks it if it must, until all of it is in `area`. */
export function within(area: Rectangle, bounds: Rectangle, gap: number = 0): Rectangle {
  const width = clamp(bounds.width, 1, area.width - 2 * gap);
  const height = clamp(bounds.height, 1, area.height - 2 * gap);
  return {
    x: clamp(bounds.x, area.x + gap, area.x + area.width - gap - width),
    y: clamp(bounds.y, area.y + gap, area.y + area.height - gap - height),
    width,
    height,
  };
}

export function dockBounds(area: Rectangle, { edge, along }: DockPlace, length: number): Rectangle {
  const across = edge === 'left' || edge === 'top' ? -Infinity : Infinity;
  const bounds = isVertical(edge)
    ? { x: across, y: area.y + along * area.height - length / 2, width: DOCK_THICKNESS, height: length }
    : { x: area.x + along * area.width - length / 2, y: across, width: length, height: DOCK_THICKNESS };
  return within(area, bounds, EDGE_GAP);
}

/** The edge nearest to where the dock was dropped. Along the edge that it came from, it stays where it is. */
export function dockPlaceAfterDrop(
  area: Rectangle,
  cursor: Point,
  dock: Rectangle,
): Omit<DockPlace, 'displayId'> {
  const distances: [DockPlace['edge'], number][] = [
    ['left', cursor.x - area.x],
    ['right', area.x + area.width - cursor.x],
    ['top', cursor.y - area.y],
    ['bottom', area.y + area.height - cursor.y],
  ];
  const [edge] = distances.reduce((nearest, other) => (other[1] < nearest[1] ? other : nearest));
  const { x, y } = isVertical(edge) === (dock.width === DOCK_THICKNESS) ? middleOf(dock) : cursor;
  const along = isVertical(edge) ? (y - area.y) / area.height : (x - area.x) / area.width;
  return { edge, along: Math.max(0, Math.min(along, 1)) };
}

/** On the inner side of the dock, centred on `anchor`. */
export function besideDock(
  area: Rectangle,
  dock: Rectangle,
  edge: DockPlace['edge'],
  size: Size,
  anchor: Point,
): Rectangle {
  const origin = {
    left: { x: dock.x + dock.width + DOCK_GAP },
    right: { x: dock.x - DOCK_GAP - size.width },
    top: { y: dock.y + dock.height + DOCK_GAP },
    bottom: { y: dock.y - DOCK_GAP - size.height },
  }[edge];
  return within(
    area,
    { x: anchor.x - size.width / 2, y: anchor.y - size.height / 2, ...origin, ...size },
    EDGE_GAP,
  );
}

export function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * The free place nearest to `wanted` in its row, level with the cards that are there.
 * In a full row, a step from the card that has the fewest on top of it, so that an edge of each still shows.
 */
export function freePlace(area: Rectangle, wanted: Rectangle, taken: readonly Rectangle[]): Rectangle {
  const byNearness = (a: Point, b: Point): number => Math.abs(a.x - wanted.x) - Math.abs(b.x - wanted.x);
  const row = taken.filter((other) => overlap(other, { ...wanted, x: area.x, width: area.width }));
  const level = within(area, { ...wanted, y: row[0]?.y ?? wanted.y });
  const inwards = middleOf(wanted).x > middleOf(area).x ? -1 : 1;
  const beside = row.flatMap((other) => [
    other.x - DOCK_GAP - wanted.width,
    other.x + other.width + DOCK_GAP,
  ]);
  const free = [wanted.x, ...beside]
    .filter((x) => x >= area.x && x + wanted.width <= area.x + area.width)
    .filter((x) => (x - wanted.x) * inwards >= 0)
    .map((x) => ({ ...level, x }))
    .sort(byNearness)
    .find((place) => !taken.some((other) => overlap(place, other)));
  if (free) return free;
  const downwards = middleOf(level).y > middleOf(area).y ? -1 : 1;
  const pileAt = ({ x }: Point): number => row.filter((other) => other.x === x).length;
  const [pile = level] = row.toSorted((a, b) => pileAt(a) - pileAt(b) || byNearness(a, b));
  return within(area, { ...level, x: pile.x, y: level.y + downwards * CASCADE * pileAt(pile) }, EDGE_GAP);
}

export function dragged(start: Rectangle, handle: DragHandle, by: Point): Rectangle {
  if (handle === 'move') return { ...start, x: Math.round(start.x + by.x), y: Math.round(start.y + by.y) };
  const growth = (less: string, more: string, delta: number): number =>
    handle.includes(more) ? delta : handle.includes(less) ? -delta : 0;
  const width = clamp(start.width + growth('w', 'e', by.x), MIN_CARD.width, Infinity);
  const height = clamp(start.height + growth('n', 's', by.y), MIN_CARD.height, Infinity);
  return {
    x: handle.includes('w') ? start.x + start.width - width : start.x,
    y: handle.includes('n') ? start.y + start.height - height : start.y,
    width,
    height,
  };
}

/** A rounded rectangle as strips, a little generous so that its smoothed edge is not cut. */
export function roundedShape({ width, height }: Size, radius: number): Rectangle[] {
  return Array.from({ length: radius + 1 }, (_, y) => {
    const x = Math.floor(radius - Math.sqrt(radius ** 2 - Math.max(0, radius - y - 1) ** 2));
    return { x, y, width: width - 2 * x, height: height - 2 * y };
  });
}
