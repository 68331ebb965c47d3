import { BrowserWindow, globalShortcut, screen } from 'electron';
import { type Speech, speak } from '../../../native/speech/speak.ts';
import type { QuickEvent, Toast } from '../../api/methods/desk.ts';
import { currentLanguage, verbatim } from '../../api/language.ts';
import type { Rectangle } from '../../api/settings/settings.ts';
import { errorText } from '../../api/wording/error-words.ts';
import { spokenExcerpt } from '../../api/wording/words.ts';
import type { Alert } from '../../pickles/services.ts';
import type { Cards } from './cards.ts';
import { cursorPoint } from './cursor.ts';
import type { Dock } from './dock.ts';
import { within } from './geometry.ts';
import type { HostLink } from '../host-link.ts';
import { PageWindow } from './page-window.ts';

const WIDTH = 440;
const CURSOR_GAP = 16;
const SPOKEN_CHARS = 420;
/** More than a toast has room for. */
const SHOWN_CHARS = 3000;

interface Neighbours {
  link: HostLink;
  dock: Dock;
  cards: Cards;
  runOrToast(work: () => unknown): void;
}

/** The small composer at the cursor, and the replies that come back to that place. */
export class QuickInput {
  private page: PageWindow | undefined;
  private bounds: Rectangle = { x: 0, y: 0, width: WIDTH, height: 84 };
  private isListening = false;
  /** Whose next answer the person is waiting for, and where they were. */
  private asked: { id: string; near: Rectangle } | undefined;
  private speech: Speech | undefined;

  constructor(private readonly hud: Neighbours) {}

  /** Made ahead of need and only ever hidden, so that it takes keys at once. */
  prepare(): PageWindow {
    if (this.page?.isOpen) return this.page;
    const page = new PageWindow('quick', { floating: true, ...this.bounds });
    page.onClose = () => this.hide();
    page.onDragEnd = () => (this.bounds = page.window.getBounds());
    return (this.page = page);
  }

  private get window(): PageWindow {
    return this.prepare();
  }

  toggle(): void {
    if (this.window.window.isFocused()) this.hide();
    else void this.show({ type: 'quickOpen' }, true);
  }

  attach(imageId: string): Promise<void> {
    return this.show({ type: 'quickImage', imageId }, true);
  }

  /** Speaking leaves the focus in the app where the person is. */
  startListening(): void {
    this.speech?.stop();
    this.setListening(true);
    void this.show({ type: 'quickListen' }, false);
  }

  stopListening(outcome: 'send' | 'keep' | 'discard'): void {
    if (!this.isListening) return;
    this.setListening(false);
    void this.window.send({ type: 'quickHeard', outcome });
  }

  /** For a shortcut that has no release. */
  toggleListening(): void {
    if (this.isListening) this.stopListening('send');
    else this.startListening();
  }

  resize(height: number): void {
    this.moveTo({ ...this.bounds, height });
  }

  /** The system gives the focus back to the window that had it. */
  hide(): void {
    this.setListening(false);
    // The microphone must not stay open out of sight; what it has heard becomes a draft.
    void this.window.send({ type: 'quickHeard', outcome: 'keep' });
    this.window.window.hide();
  }

  sentTo(id: string, staysOpen: boolean): void {
    this.asked = { id, near: this.bounds };
    if (!staysOpen) this.hide();
  }

  present({ kind, pickle, text }: Alert): void {
    const near = this.asked?.id === pickle.id ? this.asked.near : undefined;
    if (kind === 'conflict' || (!near && pickle.role !== 'main')) return;
    if (near && kind !== 'question') this.asked = undefined;
    const reply = kind === 'failed' ? errorText(text) : text;
    if (!reply.trim()) return;
    const toast: Toast = {
      words: verbatim(reply.slice(0, SHOWN_CHARS)),
      reply: { title: pickle.title, id: pickle.id },
    };
    if (!this.hud.cards.has(pickle.id))
      this.hud.dock.showToast(toast, this.window.window.isVisible() ? undefined : near);
    if (!this.hud.link.shared.settings.speakReplies || this.isListening) return;
    this.speech?.stop();
    const words = spokenExcerpt(reply, SPOKEN_CHARS);
    const speech = (this.speech = speak(words, /\p{Script=Hangul}/u.test(words) ? 'ko' : currentLanguage()));
    this.hud.runOrToast(() => speech.done);
  }

  close(): void {
    this.speech?.stop();
  }

  private setListening(listening: boolean): void {
    this.isListening = listening;
    // The window has no focus to hear Escape with.
    if (listening) globalShortcut.register('Escape', () => this.stopListening('discard'));
    else globalShortcut.unregister('Escape');
  }

  private async show(event: QuickEvent, focus: boolean): Promise<void> {
    const { window } = this;
    const fresh = !window.window.isVisible();
    if (fresh) {
      const { x, y } = cursorPoint();
      this.moveTo({ ...this.bounds, x: x - WIDTH / 2, y: y + CURSOR_GAP }, { x, y, width: 1, height: 1 });
    }
    this.hud.dock.hideToast();
    // Otherwise the first words could be sent from the card that still has the focus.
    if (focus && BrowserWindow.getFocusedWindow()) void this.hud.cards.earlyKeys.holdUntilFocused(window);
    await window.send({ ...event, fresh });
    await window.reveal(focus);
  }

  private moveTo(bounds: Rectangle, onDisplayOf: Rectangle = bounds): void {
    this.bounds = within(screen.getDisplayMatching(onDisplayOf).workArea, bounds, 4);
    this.window.place(this.bounds);
  }
}
