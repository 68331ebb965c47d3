import type { Banner, BannerAction } from '../../native/os/notifications.ts';
import type { Places } from '../agents/agent.ts';
import type { Phrase } from '../api/language.ts';
import type { DesktopCheck } from '../api/model/desktop-checks.ts';
import type { Alert } from '../pickles/services.ts';

/** What only the app can do; `pickle serve` has none. */
export interface Desktop {
  open(id?: string): void;
  /** That Pickle's card has the focus. */
  isInFront(id: string): boolean;
  trash(file: string): Promise<void>;
  /** The key that was saved for this transcription endpoint. */
  speechKey(url: string): Promise<string | undefined>;
  /** Tries it. Null when it works. */
  problemWith(check: DesktopCheck): Promise<Phrase | null>;
  /** Besides any banner. */
  alerted(alert: Alert): void;
  /** What a banner offers at a limit, after the other agents and models. */
  limitOffers(id: string): BannerAction[];
}

export interface HostOptions {
  dataFolder: string;
  places: Places;
  /** A BCP 47 tag. */
  systemLanguage: string;
  showBanner(banner: Banner): void;
  desktop?: Desktop;
  /** How long an unused run is kept. */
  idleMs?: number;
  /** Reading session files waits for this, so that it does not hold up the first window. */
  firstPaint?: Promise<unknown>;
}
