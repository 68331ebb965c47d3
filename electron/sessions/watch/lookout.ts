// Spares a watcher the listing of a large history, where it can tell more cheaply that a listing would find the same.
import type { Agent, Places, SessionSource } from '../../agents/agent.ts';
import { restamp } from '../../agents/kit/files/discovery.ts';
import { Trail } from '../../agents/kit/files/trail.ts';
import type { AgentId } from '../../api/model/session.ts';
import { entryKey } from '../index/entry.ts';
import type { Indexer } from '../index/indexer.ts';

/** Fewer are listed about as quickly. */
const MANY_SOURCES = 100;
/** A system that is flooded with events drops some. */
const TRUSTED_MS = 10 * 60_000;

interface Listing {
  at: number;
  roots: string;
  trail: Trail;
  /** The entry keys of the sources whose writes no system watch is sure to report. */
  unreported: string[];
}

export class Lookout {
  private readonly listings = new Map<AgentId, Listing>();
  /** The variables that decide where sessions are looked for. */
  private readonly variables = new Set<string>();

  constructor(
    private readonly indexer: Indexer,
    private readonly isReported: (file: string) => boolean,
  ) {}

  /** As `agent.discover`, or null when the indexer has those sources already, each with its present stamp. */
  sourcesOf(agent: Agent, given: Places): SessionSource[] | null {
    const env = new Proxy(given.env, {
      get: (values, name: string) => (this.variables.add(name), values[name]),
    });
    const places = { ...given, env };
    const last = this.listings.get(agent.id);
    if (last && last.roots === agent.roots(places).join() && this.renew(last)) return null;

    this.forget(agent.id);
    const trail = new Trail();
    const sources = trail.record(() => agent.discover(places));
    if (sources.length >= MANY_SOURCES) {
      const unreported = sources.filter(({ watch }) => !watch.every(this.isReported)).map(entryKey);
      this.listings.set(agent.id, { at: Date.now(), roots: agent.roots(places).join(), trail, unreported });
    }
    return sources;
  }

  /** Makes the agent's next listing a real one. */
  forget(agent: AgentId): void {
    this.listings.delete(agent);
  }

  /** Whether a process with these places would look for sessions where we do. */
  looksLike({ home, env }: Pick<Places, 'home' | 'env'>): boolean {
    const own = this.indexer.givenPlaces;
    return home === own.home && [...this.variables].every((name) => env[name] === own.env[name]);
  }

  /** False when only a listing can tell. */
  private renew({ at, trail, unreported }: Listing): boolean {
    if (Math.abs(Date.now() - at) > TRUSTED_MS || !trail.holds()) return false;
    return unreported.every((key) => {
      const known = this.indexer.sources.get(key);
      const fresh = known && restamp(known);
      if (fresh) this.indexer.found(fresh, key);
      return fresh;
    });
  }
}
