import type { Settings } from '../api/settings/settings.ts';
import type { Fleet } from '../pickles/fleet.ts';
import type { Pickle } from '../pickles/pickle.ts';
import type { Alert } from '../pickles/services.ts';
import type { FileSnapshots } from '../workspaces/snapshots/file-snapshots.ts';
import type { Library } from './library.ts';
import type { Login } from './login.ts';
import type { KnownLimits } from './dock/alternatives.ts';
import type { Mirror } from './dock/mirror.ts';
import type { Desktop } from './options.ts';
import type { Worktrees } from './worktrees/worktrees.ts';

/** The parts of the host that its methods use. */
export interface Core extends Library {
  readonly fleet: Fleet;
  readonly files: FileSnapshots;
  readonly worktrees: Worktrees;
  readonly mirror: Mirror;
  readonly login: Login;
  readonly limits: KnownLimits;
  readonly desktop: Desktop | undefined;
  readonly settings: Settings;
  /** `within` stores the change in a transaction of the caller's. */
  updateSettings(patch: Partial<Settings>, within?: (write: () => void) => void): void;
  alert(alert: Alert): void;
  /** Resolves once its last alert has been dealt with, which may set it going again on a fallback. */
  afterAlert(pickle: Pickle): Promise<void>;
}
