import {
  GESTURE_TIMING,
  SHORTCUT_ACTIONS,
  type Binding,
  type Bindings,
  type Modifier,
  type ShortcutAction,
} from '../../electron/api/settings/shortcuts.ts';
import { MAX_RECORDING_MINUTES } from '../speech/audio.ts';

const { maxTapMs, maxTapGapMs, holdDelayMs } = GESTURE_TIMING;

/** A lock screen or a password field can swallow a key-up. A modifier this old no longer blocks a gesture. */
const FORGET_AFTER_MS = 2000;
const MAX_HOLD_MS = MAX_RECORDING_MINUTES * 60_000;

/** All that is known of an event. `other` is any other key or a mouse button going down. */
export type KeyInput = { type: 'down' | 'up'; modifier: Modifier } | { type: 'escape' | 'other' | 'scroll' };

/** Only `escape` says that the person wants what they said thrown away. */
export type CancelCause = 'escape' | 'interrupted' | 'tooLong';

/** Every `holdStart` is followed by one `holdEnd` or one `holdCancel`. */
export type Gesture =
  | { action: ShortcutAction; kind: 'doubleTap' | 'holdStart' | 'holdEnd' }
  | { action: ShortcutAction; kind: 'holdCancel'; cause: CancelCause };

/** Turns presses of modifiers into gestures. It has no clock: times are given, in milliseconds. */
export class GestureRecogniser {
  readonly #bindings: Bindings;
  /** When each modifier that is down was last reported. Left and right count as one key. */
  readonly #down = new Map<Modifier, number>();
  /** The modifiers that are down have served for something else, and start nothing until all are released. */
  #isSpent = false;
  #tap: { modifier: Modifier; at: number; isSecond: boolean } | undefined;
  #lastTap: { modifier: Modifier; at: number } | undefined;
  #hold: { action: ShortcutAction; since: number; hasStarted: boolean } | undefined;

  constructor(bindings: Bindings) {
    this.#bindings = bindings;
  }

  /** When `advance` will next have something to report. */
  get deadline(): number | undefined {
    return this.#hold && this.#hold.since + (this.#hold.hasStarted ? MAX_HOLD_MS : holdDelayMs);
  }

  advance(now: number): Gesture | undefined {
    if (!this.#hold || now < (this.deadline ?? 0)) return undefined;
    if (this.#hold.hasStarted) return this.cancel('tooLong');
    this.#hold.hasStarted = true;
    return { action: this.#hold.action, kind: 'holdStart' };
  }

  handle(input: KeyInput, now: number): Gesture | undefined {
    switch (input.type) {
      case 'down':
        return this.#press(input.modifier, now);
      case 'up':
        return this.#release(input.modifier, now);
      case 'scroll':
        // Control+scroll is no tap, but people scroll while they talk.
        this.#tap = undefined;
        return undefined;
      default:
        return this.cancel(input.type === 'escape' ? 'escape' : 'interrupted');
    }
  }

  /** Abandons whatever is under way. */
  cancel(cause: CancelCause): Gesture | undefined {
    const hold = this.#hold;
    this.#hold = this.#tap = this.#lastTap = undefined;
    this.#isSpent = true;
    return hold?.hasStarted ? { action: hold.action, kind: 'holdCancel', cause } : undefined;
  }

  #press(modifier: Modifier, now: number): Gesture | undefined {
    if (!this.#hold?.hasStarted) {
      for (const [held, at] of this.#down) if (now - at > FORGET_AFTER_MS) this.#down.delete(held);
    }
    const isRepeat = this.#down.has(modifier);
    const isAlone = this.#down.size === 0;
    this.#down.set(modifier, now);
    if (isRepeat) return undefined;
    if (this.#hold?.hasStarted) return this.cancel('interrupted');

    if (isAlone) this.#isSpent = false;
    const isSecond = this.#lastTap?.modifier === modifier && now - this.#lastTap.at <= maxTapGapMs;
    this.#tap = isAlone ? { modifier, at: now, isSecond } : undefined;
    this.#lastTap = undefined;

    const action = this.#actionFor(
      (binding) => binding.kind === 'hold' && this.#isExactlyDown(binding.modifiers),
    );
    this.#hold = action && !this.#isSpent ? { action, since: now, hasStarted: false } : undefined;
    return undefined;
  }

  #release(modifier: Modifier, now: number): Gesture | undefined {
    if (!this.#down.delete(modifier)) return undefined;
    const hold = this.#hold;
    const tap = this.#tap;
    this.#hold = this.#tap = undefined;
    if (hold?.hasStarted) {
      // The rest of the hold is likely still down, and may start the next one.
      for (const held of this.#down.keys()) this.#down.set(held, now);
      return { action: hold.action, kind: 'holdEnd' };
    }
    if (!tap || now - tap.at > maxTapMs) return undefined;
    if (!tap.isSecond) {
      this.#lastTap = { modifier, at: now };
      return undefined;
    }
    // On release, since the second press may yet become Control+C.
    const action = this.#actionFor(
      (binding) => binding.kind === 'doubleTap' && binding.modifier === modifier,
    );
    return action && { action, kind: 'doubleTap' };
  }

  #isExactlyDown(modifiers: Modifier[]): boolean {
    return modifiers.length === this.#down.size && modifiers.every((modifier) => this.#down.has(modifier));
  }

  #actionFor(matches: (binding: Binding) => boolean): ShortcutAction | undefined {
    return SHORTCUT_ACTIONS.find((action) => matches(this.#bindings[action]));
  }
}
