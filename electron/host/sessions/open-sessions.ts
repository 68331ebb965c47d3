import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionDetail } from '../../sessions/catalog.ts';
import type { LiveCatalog } from '../../sessions/worker/live-catalog.ts';
import type { SessionChanges } from './session-changes.ts';

const MAX_KEPT = 2;
const KEPT_MS = 30_000;
/** A busy session is read again only after this many times its last cost, so that it never hogs the worker. */
const REST_FACTOR = 3;
const MAX_REST_MS = 5_000;

export interface OpenSession extends SessionDetail {
  rootId: string;
  /** By `performance.now()`. */
  restsUntil: number;
}

interface Reading {
  revision: number;
  session: Promise<OpenSession>;
  expiry: NodeJS.Timeout;
}

/** Keeps the sessions on view for a moment, so that paging through one does not parse its file again. */
export class OpenSessions {
  private readonly readings = new Map<string, Reading>();

  constructor(
    private readonly catalog: LiveCatalog,
    private readonly changes: SessionChanges,
  ) {}

  async get(id: string): Promise<OpenSession> {
    const kept = this.readings.get(id);
    if (!kept) return this.keep(id);
    const session = await kept.session;
    if (!this.changes.hasChanged(session.rootId, kept.revision)) return session;
    await sleep(Math.max(0, session.restsUntil - performance.now()));
    // Another caller may have begun the new reading already.
    const newer = this.readings.get(id);
    return newer && newer !== kept ? newer.session : this.keep(id);
  }

  private keep(id: string): Promise<OpenSession> {
    this.drop(id);
    const session = this.read(id);
    const expiry = setTimeout(() => this.drop(id), KEPT_MS).unref();
    this.readings.set(id, { revision: this.changes.current, session, expiry });
    session.catch(() => this.drop(id));
    for (const oldest of [...this.readings.keys()].slice(0, -MAX_KEPT)) this.drop(oldest);
    return session;
  }

  private drop(id: string): void {
    clearTimeout(this.readings.get(id)?.expiry);
    this.readings.delete(id);
  }

  private async read(id: string): Promise<OpenSession> {
    const startedAt = performance.now();
    const detail = await this.catalog.read(id);
    let root = detail.summary;
    for (const seen = new Set<string>(); root.parentId !== null && !seen.has(root.parentId);) {
      seen.add(root.parentId);
      root = await this.catalog.find(root.parentId).catch(() => root);
    }
    const now = performance.now();
    return {
      ...detail,
      rootId: root.id,
      restsUntil: now + Math.min((now - startedAt) * REST_FACTOR, MAX_REST_MS),
    };
  }
}
