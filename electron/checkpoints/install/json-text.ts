// Adds and removes one value in JSON with comments, and leaves every other byte as it is.
// jsonc-parser's own `modify` reformats the lines that it touches and drops comments beside a removed value.
import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';

/** It has nothing but space and comments. */
export function holdsNoValue(text: string): boolean {
  const scanner = createScanner(text, true);
  scanner.scan();
  return scanner.getTokenOffset() === text.length;
}

export function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`${printParseErrorCode(first.error)} at line ${line}`);
  }
  if (root?.type !== 'object') throw new Error('it does not hold a JSON object');
  return root;
}

/** Of repeated keys the last one counts, as it does for the agent. */
export function nodeAt(root: Node, path: readonly string[]): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, key) =>
      node?.type === 'object'
        ? node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
        : undefined,
    root,
  );
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

/** Where the comma after a node is, if it has one. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function layoutAt(text: string, offset: number): { lineBreak: string; unit: string } {
  const indent = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  return {
    lineBreak: (text.includes('\r\n') ? '\r\n' : '\n') + indent,
    unit: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ',
  };
}

/** Whether its entries take a line each. An empty one follows what it is in. */
function isSpread(text: string, node: Node): boolean {
  if (node.type !== 'property' && text.slice(node.offset, endOf(node)).includes('\n')) return true;
  if (node.type !== 'property' && node.children?.length) return false;
  return !node.parent || isSpread(text, node.parent);
}

/** Appends to an array, or with `key` to an object, in the file's own layout. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const close = endOf(container) - 1;
  const last = container.children?.at(-1);
  const inside = text.slice(container.offset + 1, close);
  const at = container.offset + 1 + inside.trimEnd().length;
  const label = key === undefined ? '' : `${JSON.stringify(key)}: `;

  let entry = label + JSON.stringify(value);
  if (isSpread(text, container)) {
    const { lineBreak, unit } = layoutAt(text, container.offset);
    entry = `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', lineBreak + unit);
    if (!inside) entry += lineBreak;
  }
  if (!last) return text.slice(0, at) + entry + text.slice(at);
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${entry},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${entry}${text.slice(at)}`;
}

/**
 * Removes an array's item or an object's value, with its key and one comma. Undoes `append` exactly, if told whether
 * a container that was empty had space in it.
 */
export function remove(text: string, value: Node, hadSpace = false): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const container = node.parent as Node;
  const siblings = container.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = commaAfter(text, node) ?? (previous && commaAfter(text, previous));
  const without = (from: number, to: number): string =>
    comma !== undefined && comma >= from && comma < to
      ? text.slice(from, comma) + text.slice(comma + 1, to)
      : text.slice(from, to);

  const [before, after] = [without(0, node.offset), without(endOf(node), text.length)];
  const kept = before.trimEnd();
  if (hadSpace && kept.length === container.offset + 1 && siblings.length === 1) return kept + after;
  // An empty container that `append` spread over lines closes up again.
  if (kept.length === container.offset + 1 && /^\r?\n[ \t]*[\]}]/.test(after))
    return kept + after.trimStart();
  // What follows on the same line must not end up in a comment on the line before.
  const endsItsLine = /^[ \t]*\r?\n/.test(after) || !before.slice(kept.length).includes('\n');
  return (endsItsLine ? kept : before) + after;
}

export function replace(text: string, node: Node, value: unknown): string {
  const { lineBreak, unit } = layoutAt(text, node.offset);
  return (
    text.slice(0, node.offset) +
    JSON.stringify(value, null, unit).replaceAll('\n', lineBreak) +
    text.slice(endOf(node))
  );
}
