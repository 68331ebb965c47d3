// Which windows share a renderer process. Each still has its own page and scripts, and shares no state.
import { app } from 'electron';

// All our pages are one site, so each partition gets one process. It has to be said before the app is ready.
app.commandLine.appendSwitch('process-per-site');
// Pages have no network, so its service needs no process to be confined in.
const features = [app.commandLine.getSwitchValue('enable-features'), 'NetworkServiceInProcess2'];
app.commandLine.appendSwitch('enable-features', features.filter(Boolean).join());

/** The Hub and its kind draw whole histories, and must not hold up the dock or a card. */
export function partitionOf(isLight: boolean): string | undefined {
  return isLight ? undefined : 'documents';
}
