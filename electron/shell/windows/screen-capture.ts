import { setTimeout as delay } from 'node:timers/promises';
import {
  BrowserWindow,
  desktopCapturer,
  type DesktopCapturerSource,
  screen,
  systemPreferences,
} from 'electron';
import { permissionAdvice } from '../../../native/os/mac-permissions.ts';
import { Refusal } from '../../api/language.ts';
import { cursorPoint } from './cursor.ts';

/** Models scale larger pictures down anyway. */
const MAX_EDGE_PIXELS = 2560;
/** Nothing says when the compositor has drawn the screen without our windows. */
const REDRAW_MS = 250;

async function withoutOurWindows<Result>(capture: () => Promise<Result>): Promise<Result> {
  const shown = BrowserWindow.getAllWindows().filter((window) => window.isVisible() && !window.isMinimized());
  const focused = BrowserWindow.getFocusedWindow();
  // Opacity leaves stacking and focus alone, but Linux has none.
  const fades = process.platform !== 'linux';
  for (const window of shown) {
    if (fades) window.setOpacity(0);
    else window.hide();
  }
  try {
    await delay(REDRAW_MS);
    return await capture();
  } finally {
    for (const window of shown.filter((each) => !each.isDestroyed())) {
      if (fades) window.setOpacity(1);
      else if (window === focused) window.show();
      else window.showInactive();
    }
  }
}

/** The display under the cursor, as a base64 PNG. */
export async function captureScreen(): Promise<string> {
  const { id, size, scaleFactor } = screen.getDisplayNearestPoint(cursorPoint());
  const scale = Math.min(scaleFactor, MAX_EDGE_PIXELS / Math.max(size.width, size.height));
  const thumbnailSize = { width: Math.round(size.width * scale), height: Math.round(size.height * scale) };
  // Asking is what makes macOS show its prompt, so the permission is checked afterwards.
  const sources = await withoutOurWindows(() =>
    desktopCapturer.getSources({ types: ['screen'], thumbnailSize }).catch((): DesktopCapturerSource[] => []),
  );
  if (process.platform === 'darwin' && systemPreferences.getMediaAccessStatus('screen') !== 'granted') {
    const { text, values } = permissionAdvice('screen');
    throw new Refusal(text, values);
  }
  // Some Linux desktops name no display, and then offer just one.
  const source =
    sources.find(({ display_id }) => display_id === String(id)) ??
    (sources.length === 1 ? sources[0] : undefined);
  if (!source || source.thumbnail.isEmpty()) throw new Refusal('The screen could not be captured.');
  return source.thumbnail.toPNG().toString('base64');
}
