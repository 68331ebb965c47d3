import notifier, {
  type NotificationCallback,
  type NotificationCenterNotification,
  type NotifySendNotification,
} from 'node-notifier';
import { type Phrase, phrase, t } from '../../electron/api/language.ts';
import { excerpt } from '../../electron/api/wording/words.ts';
import { appFile } from '../app-files.ts';
import { isPackaged } from '../electron-runtime.ts';
import { APP_ID } from './mac-permissions.ts';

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

type Options = NotificationCenterNotification & NotifySendNotification & { appID?: string };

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

export function optionsFor(
  { title, body, exact, group, onClick, offers = [] }: Banner,
  platform: NodeJS.Platform,
  packaged: boolean,
): Options {
  const message = (exact ? body : excerpt(body, 200)) || ' ';
  const common = { title: excerpt(title, 80), message, timeout: SECONDS_SHOWN };
  const icon = appFile('assets', 'icons', 'app-128.png');
  // Only the installer registers our id, and a toast with an unknown one is not shown.
  if (platform === 'win32') return { ...common, icon, ...(packaged && { appID: APP_ID }) };
  // Only a banner with an action reports clicks.
  const actions = onClick ? { actions: [t('Open'), ...offers.map(({ label }) => label)] } : {};
  // There the time is how long a click is listened for.
  if (platform === 'darwin') return { ...common, ...actions, group, timeout: SECONDS_CLICKABLE };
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

/** The cause and the cure. The error's message is the whole command line, and then the program's complaint. */
export function bannerAdvice({ message }: Error, platform: NodeJS.Platform): Phrase {
  const values = { cause: excerpt(message.trim().split('\n').at(-1) ?? '', 160) };
  if (platform === 'darwin')
    return phrase(
      'A notification was not shown. Allow terminal-notifier, which sends ours, in System Settings > Notifications.',
    );
  return platform === 'win32'
    ? phrase('A notification was not shown ({{cause}}). Check Settings > System > Notifications.', values)
    : phrase(
        'A notification was not shown ({{cause}}). It needs notify-send, from libnotify-bin, and a notification server.',
        values,
      );
}

let failure: Phrase | null = null;

/** Why the last banner was not shown. */
export function bannerFailure(): Phrase | null {
  return failure;
}

/** `onEnd` gets the cause of a failure. For a banner that can be clicked, a success comes only when it closes. */
export function showBanner(banner: Banner, onEnd?: (failure: Phrase | null) => void): void {
  failure = null;
  senderFor(banner.group).notify(
    optionsFor(banner, process.platform, isPackaged()),
    (error, response, metadata) => {
      // A mere warning comes as a string.
      const advice = error instanceof Error ? bannerAdvice(error, process.platform) : null;
      failure = advice ?? failure;
      onEnd?.(advice);
      const offer = banner.offers?.find(({ label }) => label === metadata?.activationValue);
      if (offer) offer.run();
      else if (response === 'activate' || /clicked$/i.test(metadata?.activationType ?? ''))
        banner.onClick?.();
      // notify-send before 0.7.10 has no actions.
      else if (error instanceof Error && error.message.includes('--action') && banner.onClick)
        showBanner({ ...banner, onClick: undefined });
    },
  );
}

/** Ends the helper programs that are waiting for a click. */
export function stopListeningToBanners(): void {
  for (const center of centers.values()) center.clearAll();
}
