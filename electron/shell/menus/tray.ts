import { Menu, Tray } from 'electron';
import { appFile } from '../../../native/app-files.ts';
import type { Hud } from '../hud.ts';
import { appItems } from './menus.ts';

export function createTray(hud: Hud): Tray {
  const tray = new Tray(
    appFile('assets', 'icons', process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png'),
  );
  tray.setToolTip('Pickle HUD');
  // Linux shows only a menu that was set beforehand.
  let shown = '';
  const refresh = (): void => {
    const items = appItems(hud);
    const labels = JSON.stringify(items);
    if (labels !== shown && !tray.isDestroyed()) tray.setContextMenu(Menu.buildFromTemplate(items));
    shown = labels;
  };
  refresh();
  hud.link.onChange(refresh);
  hud.attempt(() => hud.findAgents().then(refresh));
  return tray;
}
