import type { Banner } from '../../../native/os/notifications.ts';
import { quotaState, quotaWarning } from '../../api/wording/usage-words.ts';
import type { LiveCatalog } from '../../sessions/worker/live-catalog.ts';

/** Tells the person when a plan's quota is nearly used up, once for each of its windows. */
export function warnOfQuotas(catalog: LiveCatalog, showBanner: (banner: Banner) => void): void {
  const look = async (): Promise<void> => {
    // A closed or failing index has its own report.
    for (const quota of await catalog.takeQuotaWarnings().catch(() => []))
      showBanner({
        title: quotaWarning(quota),
        body: quotaState(quota),
        group: `quota-${quota.agent}-${quota.windowMinutes}`,
      });
  };
  catalog.on('ready', () => void look());
  catalog.on('session', (event) => {
    if (event.kind !== 'vanished' && !event.history) void look();
  });
}
