import type { EntryCache } from '../index/entry-cache.ts';
import { familyOf, newestFirst, rootOf, type SessionNode } from '../index/session-tree.ts';

/** The sessions that are searched. Once it is made, a search costs only its matches. */
export class Scope {
  readonly size: { sessions: number; passages: number };
  private readonly members: Set<SessionNode>;

  constructor(
    sessions: readonly SessionNode[],
    private readonly tree: ReadonlyMap<string, SessionNode>,
    private readonly entries: EntryCache,
  ) {
    this.members = new Set(sessions);
    this.size = {
      sessions: sessions.length,
      passages: sessions.reduce((sum, node) => sum + passagesIn(node), 0),
    };
  }

  /** Those that have one of these ids, or that hold one of these sources themselves or in a subagent. Newest first. */
  among(ids: readonly string[], keys: readonly string[]): SessionNode[] {
    const nodes = [...ids, ...keys.flatMap((key) => this.entries.get(key)?.session?.id ?? [])].flatMap(
      (id) => this.tree.get(id) ?? [],
    );
    return [...new Set(nodes.map(rootOf))].filter((node) => this.members.has(node)).sort(newestFirst);
  }
}

/** With those of its subagents. */
export function passagesIn(node: SessionNode): number {
  return familyOf(node).reduce((sum, { facts }) => sum + facts.passageCount, 0);
}
