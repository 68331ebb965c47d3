import type { Places } from '../agents/agent.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import type { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';
import type { Store } from '../store/store.ts';

export interface Alert {
  kind: 'completed' | 'failed' | 'question' | 'conflict';
  pickle: PickleSummary;
  text: string;
}

/** What a Pickle needs from its host. */
export interface Surroundings {
  store: Store;
  places: Places;
  files: FileSnapshots;
  /** How long an unused Pi is kept. */
  piIdleMs: number;
  /** See `HostOptions`. */
  firstPaint?: Promise<unknown>;
  changed(id: string): void;
  alert(alert: Alert): void;
  loginMissing(): void;
  /** A driven Pickle has nothing running and nothing to deliver. */
  rested(id: string): void;
}
