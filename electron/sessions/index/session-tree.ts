// Arranges indexed sources into sessions, with subagents under their parents.
import type { SessionSource } from '../../agents/agent.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import type { Status } from '../../api/model/session.ts';
import type { SessionFacts } from './entry.ts';
import type { EntryCache } from './entry-cache.ts';

/** Agents name a session's file by its id, or by this much of it. */
const ID_CHARS_IN_NAME = 8;

export interface SessionNode {
  /** The entry key. */
  key: string;
  source: SessionSource;
  facts: SessionFacts;
  /** The stamp that `facts` were read at. */
  stamp: string | null;
  parent: SessionNode | null;
  subagents: SessionNode[];
  /** Files that have yet to be read, and may hold its parent. */
  awaits: SessionSource[];
}

export function newestFirst(a: SessionNode, b: SessionNode): number {
  return b.facts.updatedAt - a.facts.updatedAt || (a.key < b.key ? -1 : 1);
}

/** The session, then everything under it. */
export function familyOf(node: SessionNode): SessionNode[] {
  return node.subagents.length === 0 ? [node] : [node, ...node.subagents.flatMap(familyOf)];
}

/** A subagent whose parent is gone stands on its own. */
export function isTopLevel({ parent, awaits }: SessionNode): boolean {
  return parent === null && awaits.length === 0;
}

/** Subagents and blank sessions can be opened by id, but no list holds them. */
export function isListed(node: SessionNode): boolean {
  return isTopLevel(node) && (!node.facts.blank || node.subagents.length > 0);
}

export function isNamedAfter({ key }: SessionSource, nativeId: string): boolean {
  return key.includes(nativeId.slice(0, ID_CHARS_IN_NAME));
}

export function rootOf(node: SessionNode): SessionNode {
  return node.parent ? rootOf(node.parent) : node;
}

/** The sessions of the entries that are loaded, by id. Of several sources with one id, the one that got furthest stands for it. */
export function sessionTree(
  sources: ReadonlyMap<string, SessionSource>,
  cache: EntryCache,
): Map<string, SessionNode> {
  const entries = cache.families();
  const nodes = new Map<string, SessionNode>();
  let unread: SessionSource[] | undefined;
  sources.forEach((source, key) => {
    const entry = entries.get(key);
    if (!entry?.session) return;
    const { session: facts, stamp } = entry;
    const node: SessionNode = { key, source, facts, stamp, parent: null, subagents: [], awaits: [] };
    const rival = nodes.get(facts.id);
    if (!rival || (rival.facts.rowCount - facts.rowCount || newestFirst(node, rival)) < 0)
      nodes.set(facts.id, node);
  });
  for (const node of nodes.values()) {
    const { subagent } = node.facts;
    if (!subagent) continue;
    const parent = nodes.get(subagent.parentId);
    if (!parent) {
      unread ??= [...sources].flatMap(([key, source]) => (cache.stamps().has(key) ? [] : source));
      node.awaits = unread.filter((source) => isNamedAfter(source, subagent.parentNativeId));
    }
    // Damaged files can name each other as parents.
    if (!parent || rootOf(parent) === node) continue;
    node.parent = parent;
    parent.subagents.push(node);
  }
  return nodes;
}

export function summaryOf(node: SessionNode, status: Status): SessionSummary {
  const { id, nativeId, title, cwd, updatedAt, actionCount, model, limitResetsAt, subagent } = node.facts;
  return {
    id,
    agent: node.source.agent,
    nativeId,
    title,
    cwd,
    file: node.source.file,
    updatedAt: new Date(updatedAt).toISOString(),
    actionCount,
    status,
    model,
    limitResetsAt: limitResetsAt === null ? null : new Date(limitResetsAt).toISOString(),
    parentId: subagent && !isTopLevel(node) ? subagent.parentId : null,
  };
}
