import type { SessionIndex } from '../index/session-index.ts';
import { familyOf, isTopLevel, newestFirst, rootOf, type SessionNode } from '../index/session-tree.ts';

/** The sessions that are searched. Where that is all of them, a search loads only those that match. */
export class Scope {
  readonly size: { sessions: number; passages: number };
  private readonly ids: Set<string> | undefined;

  constructor(
    private readonly index: SessionIndex,
    private readonly loadedTree: () => ReadonlyMap<string, SessionNode>,
    only?: readonly SessionNode[],
  ) {
    this.ids = only && new Set(only.map(({ facts }) => facts.id));
    this.size = only
      ? { sessions: only.length, passages: only.reduce((sum, node) => sum + passagesIn(node), 0) }
      : (index.read((store) => store.size()) ?? { sessions: 0, passages: 0 });
  }

  /** Those that have one of these ids, or that hold one of these sources themselves or in a subagent. Newest first. */
  among(ids: readonly string[], keys: readonly string[]): SessionNode[] {
    const { entries } = this.index;
    entries.loadAny(ids, keys);
    const tree = this.loadedTree();
    const nodes = [...ids, ...keys.flatMap((key) => entries.get(key)?.session?.id ?? [])].flatMap(
      (id) => tree.get(id) ?? [],
    );
    return [...new Set(nodes.map(rootOf))]
      .filter((node) => isTopLevel(node) && (this.ids?.has(node.facts.id) ?? true))
      .sort(newestFirst);
  }
}

/** With those of its subagents. */
export function passagesIn(node: SessionNode): number {
  return familyOf(node).reduce((sum, { facts }) => sum + facts.passageCount, 0);
}
