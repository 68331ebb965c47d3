import { powerSaveBlocker } from 'electron';
import type { HostLink } from './host-link.ts';

/** Someone who leaves a Pickle to its work leaves the machine idle, and sleep would cut the turn short. */
export function stayAwakeDuringTurns(link: HostLink): void {
  let blocker: number | undefined;
  const update = (): void => {
    if (
      link.pickles.some(({ driven, status }) => driven && (status === 'running' || status === 'compacting'))
    )
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };
  link.onChange(update);
  update();
}
