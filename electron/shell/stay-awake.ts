import { powerSaveBlocker } from 'electron';
import type { PickleSummary } from '../api/model/pickle.ts';
import type { HostLink } from './host-link.ts';

/** An idle terminal can hold a Pickle's messages up for good. */
function isAtWork({ driven, elsewhere, status }: PickleSummary): boolean {
  return driven && !elsewhere && (status === 'running' || status === 'compacting');
}

/** Someone who leaves a Pickle to its work leaves the machine idle, and sleep would cut the turn short. */
export function stayAwakeDuringTurns(link: HostLink): void {
  let blocker: number | undefined;
  const update = (): void => {
    if (link.pickles.some(isAtWork)) blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
  link.onChange(update);
  update();
}
