import { Menu, nativeImage, Tray } from 'electron';
import { appFile } from '../../../native/app-files.ts';
import { needingAttention } from '../../api/model/attention.ts';
import { attentionCount } from '../../api/wording/words.ts';
import type { Hud } from '../hud.ts';
import { withBadge } from './badge.ts';
import { appItems } from './app-menu.ts';

const mac = process.platform === 'darwin';

export function createTray(hud: Hud): Tray {
  const icon = nativeImage.createFromPath(appFile('assets', 'icons', mac ? 'trayTemplate.png' : 'tray.png'));
  const tray = new Tray(icon);
  const showCount = (count: number): void => {
    const size = icon.getSize();
    tray.setToolTip(`Pickle HUD · ${attentionCount(count)}`);
    if (mac) tray.setTitle(count > 0 ? String(count) : '', { fontType: 'monospacedDigit' });
    else if (count === 0) tray.setImage(icon);
    else tray.setImage(nativeImage.createFromBitmap(withBadge(icon.toBitmap(), size.width, count), size));
  };
  // Linux shows only a menu that was set beforehand.
  let shown = '';
  const refresh = (): void => {
    const items = appItems(hud);
    const labels = JSON.stringify(items);
    if (labels === shown || tray.isDestroyed()) return;
    shown = labels;
    tray.setContextMenu(Menu.buildFromTemplate(items));
    showCount(needingAttention(hud.link.pickles).length);
  };
  refresh();
  hud.link.onChange(refresh);
  hud.runOrToast(() => hud.findAgents().then(refresh));
  return tray;
}
