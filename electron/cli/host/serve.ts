import { dataFolder } from '../../../native/os/data-folder.ts';
import { showBanner } from '../../../native/os/notifications.ts';
import { Host } from '../../host/host.ts';
import { placesOfThisProcess } from '../../agents/places.ts';
import { endSignal } from '../kit/signals.ts';

/** Hosts the core until a signal ends it. */
export async function serve(onReady: (host: Host) => void): Promise<void> {
  const signalled = endSignal();
  const systemLanguage = Intl.DateTimeFormat().resolvedOptions().locale;
  const host = await Host.start({
    dataFolder: dataFolder(),
    places: placesOfThisProcess(),
    systemLanguage,
    showBanner,
  });
  onReady(host);
  await signalled;
  await host.close();
}
