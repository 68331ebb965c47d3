import type { MatchRange } from '../../electron/api/model/catalog.ts';

export type Finder = (text: string) => MatchRange[];

/** The words of one never run on into the next. */
const BLOCKS = 'p, li, td, th, pre, div, button, .fold-line > span';

/** Where `find` matches the text under `root`, across inline markup. */
export function textRanges(root: Node, find: Finder): Range[] {
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  let block: Element | null | undefined;
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (block !== (block = node.parentElement?.closest(BLOCKS))) text += '\n';
    pieces.push({ node, start: text.length });
    text += node.textContent ?? '';
  }
  return find(text).flatMap(({ start, end }) => {
    const first = pieces.findLast((piece) => piece.start <= start);
    const last = pieces.findLast((piece) => piece.start < end);
    if (!first || !last) return [];
    const range = new Range();
    range.setStart(first.node, start - first.start);
    range.setEnd(last.node, end - last.start);
    return range;
  });
}

/** Marks ranges without touching their elements. */
export function highlight(all: readonly Range[], current: Range | undefined): void {
  const found = new Highlight();
  for (const range of all) found.add(range);
  CSS.highlights.set('match', found).set('current-match', current ? new Highlight(current) : new Highlight());
}
