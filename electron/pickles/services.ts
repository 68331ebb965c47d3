import type { Places } from '../agents/agent.ts';
import type { PickleSummary } from '../api/model/pickle.ts';
import type { Followers } from '../sessions/worker/followers.ts';
import type { Segment } from '../store/pickles.ts';
import type { Store } from '../store/store.ts';
import type { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';

export interface Alert {
  kind: 'completed' | 'failed' | 'question' | 'conflict';
  pickle: PickleSummary;
  text: string;
}

/** What a Pickle needs from its host. */
export interface PickleServices {
  store: Store;
  places: Places;
  files: FileSnapshots;
  sessions: Pick<Followers, 'follow' | 'unfollow'>;
  /** How long an unused run is kept. */
  idleMs: number;
  /** What the current agent has missed of that Pickle's conversation, redacted. */
  briefOf(id: string): Promise<string>;
  /** Puts a copy of that Pickle's session, made before a rewind, in the archive. */
  archiveCopy(id: string, copy: Segment): Promise<void>;
  onChange(id: string): void;
  /** A Pickle has moved on from these sessions, or was deleted. */
  onSessionsLeft(segments: readonly Segment[]): void;
  onAlert(alert: Alert): void;
  onLoginMissing(): void;
  /** A driven Pickle has nothing running and nothing to deliver. */
  onRest(id: string): void;
}
