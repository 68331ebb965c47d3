// Syntax colour, worked out for a passage when one of its lines is first drawn.
import { common, createLowlight } from 'lowlight';
import type { CodeLine } from './lines.ts';

/** Past this a passage is data or minified code, and some grammars take quadratic time. */
const MAX_PASSAGE_CHARS = 12_000;
const WITHIN_COMMENT = /^\s+\*( |\/|$)/;
const NOT_ALIASES = new Map(Object.entries({ vue: 'xml', svelte: 'xml', htm: 'xml', m: 'objc' }));

/** A stretch of a line that ends at `end`. */
export interface Colour {
  end: number;
  className: string | undefined;
}

type Lowlight = ReturnType<typeof createLowlight>;
type Node = ReturnType<Lowlight['highlight']>['children'][number];

let lowlight: Lowlight | undefined;
const known = new WeakMap<CodeLine, Colour[]>();

function coloursOfLines(path: string, lines: readonly CodeLine[]): Colour[][] {
  const extension =
    path
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase() ?? '';
  const language = NOT_ALIASES.get(extension) ?? extension;
  const text = lines.map((line) => line.text).join('\n');
  lowlight ??= createLowlight(common);
  if (text.length > MAX_PASSAGE_CHARS || !lowlight.registered(language)) return [];

  let line: Colour[] = [];
  const coloured = [line];
  const visit = (node: Node, className?: string): void => {
    if (node.type === 'element') {
      for (const child of node.children) visit(child, (node.properties.className as string[])[0]);
    } else if (node.type === 'text') {
      for (const [index, part] of node.value.split('\n').entries()) {
        if (index > 0) coloured.push((line = []));
        if (part) line.push({ end: (line.at(-1)?.end ?? 0) + part.length, className });
      }
    }
  };
  // A hunk often begins in the middle of a block comment.
  const opening = WITHIN_COMMENT.test(lines[0]?.text ?? '') ? '/*' : '';
  for (const node of lowlight.highlight(language, `${opening}\n${text}`).children) visit(node);
  return coloured.slice(1);
}

/** Each side of a passage is coloured as one text, so that a comment or a string can span lines. */
export function coloursOf(line: CodeLine): Colour[] {
  if (!known.has(line)) {
    const { path, lines } = line.passage;
    const side = lines.filter(({ kind }) => kind !== (line.kind === 'removed' ? 'added' : 'removed'));
    const colours = coloursOfLines(path, side);
    for (const [index, one] of side.entries()) known.set(one, colours[index] ?? []);
  }
  return known.get(line) ?? [];
}
