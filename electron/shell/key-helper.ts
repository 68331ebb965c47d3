// The app as its own key helper: no window, no Dock icon and no host.
import { join } from 'node:path';
import { app } from 'electron';
import { serveKeys } from '../../native/keys/key-helper.ts';
import { dataFolder } from '../../native/os/data-folder.ts';

export function runKeyHelper(): void {
  if (process.platform === 'darwin') app.setActivationPolicy('prohibited');
  app.setPath('userData', join(dataFolder(), 'chromium', 'key-helper'));
  app.disableHardwareAcceleration();
  void app.whenReady().then(serveKeys);
}
