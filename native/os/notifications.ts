import notifier, {
  type NotificationCallback,
  type NotificationCenterNotification,
  type NotifySendNotification,
} from 'node-notifier';
import { t } from '../../electron/api/language.ts';
import { excerpt } from '../../electron/api/wording/words.ts';
import { appFile } from '../app-files.ts';

const APP_NAME = 'Pickle HUD';
const SECONDS_SHOWN = 10;
const SECONDS_CLICKABLE = 3600;

export interface BannerAction {
  label: string;
  run: () => void;
}

export interface Banner {
  title: string;
  body: string;
  /** The body is short, and is shown character for character. Otherwise it is Markdown of any length. */
  exact?: boolean;
  /** What it is about. */
  group: string;
  onClick?: () => void;
  /** Buttons besides the one that stands for a click. */
  offers?: BannerAction[];
}

type Options = NotificationCenterNotification & NotifySendNotification;

interface Sender {
  notify(options: Options, callback: NotificationCallback): unknown;
}

/** Linux notification servers read the body as markup, after notify-send has read its backslashes. */
function asLinuxBody(text: string): string {
  return text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('\\', '\\\\');
}

function optionsFor({ title, body, exact, group, onClick, offers = [] }: Banner): Options {
  const message = (exact ? body : excerpt(body, 200)) || ' ';
  const common = { title: excerpt(title, 80), message, timeout: SECONDS_SHOWN };
  const icon = appFile('assets', 'icons', 'app-128.png');
  if (process.platform === 'win32') return { ...common, icon };
  // Only a banner with an action reports clicks.
  const actions = onClick ? { actions: [t('Open'), ...offers.map(({ label }) => label)] } : {};
  // There the time is how long a click is listened for.
  if (process.platform === 'darwin') return { ...common, ...actions, group, timeout: SECONDS_CLICKABLE };
  return { ...common, ...actions, message: asLinuxBody(common.message), icon, 'app-name': APP_NAME };
}

/** On macOS a program waits for each banner's click, and is ended when the next of its group comes. */
const centers = new Map<string, InstanceType<typeof notifier.NotificationCenter>>();

function senderFor(group: string): Sender {
  if (process.platform !== 'darwin') return notifier;
  const center = centers.get(group) ?? new notifier.NotificationCenter();
  centers.set(group, center);
  center.clearAll();
  return center;
}

export function showBanner(banner: Banner): void {
  senderFor(banner.group).notify(optionsFor(banner), (error, response, metadata) => {
    const offer = banner.offers?.find(({ label }) => label === metadata?.activationValue);
    if (offer) offer.run();
    else if (response === 'activate' || /clicked$/i.test(metadata?.activationType ?? '')) banner.onClick?.();
    // notify-send before 0.7.10 has no actions.
    else if (error instanceof Error && error.message.includes('--action') && banner.onClick)
      showBanner({ ...banner, onClick: undefined });
  });
}

/** Ends the helper programs that are waiting for a click. */
export function stopListeningToBanners(): void {
  for (const center of centers.values()) center.clearAll();
}
