// Arranges indexed sources into sessions, with subagents under their parents.
import type { SessionSource } from '../../agents/agent.ts';
import type { Entry, SessionFacts } from './entry.ts';

export interface SessionNode {
  /** The entry key. */
  key: string;
  source: SessionSource;
  facts: SessionFacts;
  /** The stamp that `facts` were read at. */
  stamp: string | null;
  parent: SessionNode | null;
  subagents: SessionNode[];
}

export function newestFirst(a: SessionNode, b: SessionNode): number {
  return b.facts.updatedAt - a.facts.updatedAt || (a.key < b.key ? -1 : 1);
}

/** The session, then everything under it. */
export function familyOf(node: SessionNode): SessionNode[] {
  return [node, ...node.subagents.flatMap(familyOf)];
}

/** Subagents and blank sessions can be opened by id, but no list holds them. */
export function isListed({ facts, subagents }: SessionNode): boolean {
  return facts.parentId === null && (!facts.blank || subagents.length > 0);
}

export function rootOf(node: SessionNode): SessionNode {
  return node.parent ? rootOf(node.parent) : node;
}

/** Every session by id. Of several sources with one id, the one that got furthest stands for it. */
export function sessionTree(
  sources: ReadonlyMap<string, SessionSource>,
  entries: ReadonlyMap<string, Entry>,
): Map<string, SessionNode> {
  const nodes = new Map<string, SessionNode>();
  for (const [key, source] of sources) {
    const { session: facts, stamp = null } = entries.get(key) ?? {};
    if (!facts) continue;
    const node: SessionNode = { key, source, facts, stamp, parent: null, subagents: [] };
    const rival = nodes.get(facts.id);
    if (!rival || (rival.facts.rowCount - facts.rowCount || newestFirst(node, rival)) < 0)
      nodes.set(facts.id, node);
  }
  for (const node of nodes.values()) {
    const parent = nodes.get(node.facts.parentId ?? '');
    // Damaged files can name each other as parents.
    if (!parent || rootOf(parent) === node) continue;
    node.parent = parent;
    parent.subagents.push(node);
  }
  return nodes;
}
