import type { Places } from '../agents/agent.ts';
import type { LiveCatalog } from '../sessions/worker/live-catalog.ts';
import type { Store } from '../store/store.ts';

/** What reading sessions, handoffs and checkpoints need. `pickle explore` has this much and no Pickles. */
export interface Library {
  readonly dataFolder: string;
  readonly places: Places;
  readonly store: Store;
  readonly catalog: LiveCatalog;
  /** The person changed the marks, goal, decisions or pinned facts of the session with this catalog id. */
  curationChanged?(sessionId: string): void;
}
