import type { HostEvent } from '../api/methods/host.ts';

const BACKGROUND_MS = 100;

/**
 * All cards draw on one thread, so text that streams into one in the background is shown less often.
 * Only an event that the next one makes worthless is dropped, and none overtakes another.
 */
export class EventPacer {
  /** The first row of the last event, if that replaced rows. */
  private from: number | undefined;
  private waiting: HostEvent | undefined;
  private timer: NodeJS.Timeout | undefined;
  private sentAt = -Infinity;

  constructor(
    private readonly deliver: (event: HostEvent) => void,
    private readonly isInBackground: () => boolean,
  ) {}

  send(event: HostEvent): void {
    const from = event.type === 'rows' && !event.reset ? event.from : undefined;
    const repeats = from !== undefined && from === this.from;
    this.from = from;
    if (!repeats) this.flush();
    this.waiting = event;
    const wait = this.sentAt + BACKGROUND_MS - performance.now();
    if (repeats && wait > 0 && this.isInBackground()) this.timer ??= setTimeout(() => this.flush(), wait);
    else this.flush();
  }

  flush(): void {
    const { waiting } = this;
    clearTimeout(this.timer);
    this.timer = this.waiting = undefined;
    if (!waiting) return;
    this.sentAt = performance.now();
    this.deliver(waiting);
  }
}
