import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  besideDock,
  dockBounds,
  dockPlaceAfterDrop,
  dragged,
  freePlace,
  within,
} from '../../electron/shell/windows/geometry.ts';

const coordinate = fc.integer({ min: -4000, max: 4000 });
const extent = fc.integer({ min: 320, max: 4000 });
const rectangle = fc.record({ x: coordinate, y: coordinate, width: extent, height: extent });
const edge = fc.constantFrom('left', 'right', 'top', 'bottom');
const holds = (area, { x, y, width, height }) =>
  x >= area.x && y >= area.y && x + width <= area.x + area.width && y + height <= area.y + area.height;

test('whatever display is left, the dock and cards end up wholly in its work area', async () => {
  const along = fc.double({ min: 0, max: 1, noNaN: true });
  await fc.assert(
    fc.property(rectangle, rectangle, edge, along, extent, (area, card, side, share, length) => {
      const dock = dockBounds(area, { edge: side, along: share, displayId: null }, length);
      const beside = besideDock(area, dock, side, card, card);
      for (const bounds of [dock, within(area, card), beside, freePlace(area, beside, [beside])])
        expect(holds(area, bounds)).toBe(true);
    }),
    { seed: 1 },
  );
});

test('a dock dropped along its own edge stays where it was put', () => {
  const area = { x: 0, y: 25, width: 1000, height: 800 };
  const dock = { x: 900, y: 225, width: 54, height: 400 };
  expect(dockPlaceAfterDrop(area, { x: 920, y: 230 }, dock)).toEqual({ edge: 'right', along: 0.5 });
  expect(dockPlaceAfterDrop(area, { x: 250, y: 30 }, dock)).toEqual({ edge: 'top', along: 0.25 });
});

test('shrinking a card past its least size leaves the far edges in place', () => {
  expect(dragged({ x: 100, y: 100, width: 446, height: 580 }, 'nw', { x: 900, y: 900 })).toEqual({
    x: 186,
    y: 360,
    width: 360,
    height: 320,
  });
});

test('cards in a row share their top, and further ones pile on a card, not across two', () => {
  const area = { x: 0, y: 0, width: 1440, height: 900 };
  const taken = [];
  for (const y of [4, 222, 160, 300, 80, 4, 200])
    taken.push(freePlace(area, { x: 926, y, width: 446, height: 580 }, taken));
  expect(taken.map(({ x, y }) => `${x},${y}`).join(' ')).toBe('926,4 470,4 14,4 926,38 470,38 14,38 926,72');
});
