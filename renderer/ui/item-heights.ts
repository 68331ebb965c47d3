/** For an item that has not been drawn yet. */
const GUESSED_PIXELS = 64;

/** From `start` up to, but without, `end`. */
export interface Span {
  start: number;
  end: number;
}

/** Where the items of a list lie, from the heights that they had when last drawn. */
export class ItemHeights {
  private readonly known = new Map<number, number>();

  note(index: number, height: number): void {
    this.known.set(index, height);
  }

  of({ start, end }: Span): number {
    let total = 0;
    for (let index = start; index < end; index++) total += this.known.get(index) ?? GUESSED_PIXELS;
    return total;
  }

  /** The item of `all` that lies `offset` below its top, or the nearest. */
  itemAt(all: Span, offset: number): number {
    let index = all.start;
    for (let bottom = 0; index < all.end - 1; index++) {
      bottom += this.known.get(index) ?? GUESSED_PIXELS;
      if (bottom > offset) break;
    }
    return index;
  }
}
