import { Refusal } from '../../api/language.ts';
import { takeHostLock } from '../../store/host-lock.ts';

const HANDOVER_MS = 1000;

export class HostRunning extends Refusal {}

/** One host per data folder. */
export function lockDataFolder(dataFolder: string): () => void {
  const unlock = takeHostLock(dataFolder, HANDOVER_MS);
  if (!unlock) throw new HostRunning('Pickle HUD is already running for {{folder}}.', { folder: dataFolder });
  return unlock;
}
