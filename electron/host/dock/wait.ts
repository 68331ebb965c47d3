import type { PickleSummary } from '../../api/model/pickle.ts';
import type { Status } from '../../api/model/session.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Core } from '../core.ts';
import type { Client } from './mirror.ts';

/** Resolves once nothing is running, compacting or about to be delivered. By default a question ends the wait too. */
export async function waitForRest(
  pickle: Pickle,
  core: Core,
  gone: AbortSignal,
  isAtWork = (status: Status): boolean => status === 'running' || status === 'compacting',
): Promise<PickleSummary> {
  const { mirror } = core;
  const busy = (): boolean => isAtWork(pickle.status);
  let wake = (): void => undefined;
  const listener: Client = { send: () => wake(), subscribed: true, gone };
  mirror.clients.add(listener);
  gone.addEventListener('abort', () => wake());
  try {
    for (;;) {
      // The file may know of a turn in a terminal that the watcher has yet to report.
      if (!busy()) await pickle.refresh();
      // The fallback order may be about to move it.
      if (pickle.status === 'limited' || pickle.record.problem) await core.afterAlert(pickle);
      // So that the next change of status differs from the last one published.
      mirror.flush();
      if (!busy() || gone.aborted) return pickle.summary();
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    mirror.clients.delete(listener);
  }
}
