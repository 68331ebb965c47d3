import { causeOf, phrase, type Phrase } from '../../electron/api/language.ts';
import type { Bindings } from '../../electron/api/settings/shortcuts.ts';
import { finishesWithin } from '../../electron/base/timing.ts';
import { electronArguments } from '../electron-runtime.ts';
import { permissionAdvice } from '../os/mac-permissions.ts';
import { GestureRecogniser, type Gesture, type KeyInput } from './gestures.ts';
import { listenApart } from './key-helper.ts';
import { listenHere } from './key-source.ts';
import { trialStart } from './trial-start.ts';

const PRESS_DEADLINE_MS = 15_000;

export interface KeyHookOptions {
  bindings: Bindings;
  onGesture: (gesture: Gesture) => void;
  /** On macOS, whether the app has Accessibility. Without this check, starting shows the system's prompt. */
  isTrusted?: () => boolean;
}

export interface KeyHook {
  rebind: (bindings: Bindings) => void;
  stop: () => void;
  /** Waits for the person to press a modifier. */
  seesKeys: () => Promise<boolean>;
  /** Where the mouse last moved to, in the screen's own pixels. */
  pointer: () => { x: number; y: number } | undefined;
}

export interface KeyHookUnavailable {
  unavailable: 'wayland' | 'noDisplay' | 'accessibility' | 'failed';
  /** The cause and, where there is one, the cure. */
  reason: Phrase;
}

const WAYLAND: KeyHookUnavailable = {
  unavailable: 'wayland',
  reason: phrase(
    'Wayland hides keys pressed in other apps. Log in to an X11 session to use double-taps and holds.',
  ),
};
const NO_DISPLAY: KeyHookUnavailable = {
  unavailable: 'noDisplay',
  reason: phrase('There is no display whose keys could be watched.'),
};
const noAccessibility = (): KeyHookUnavailable => ({
  unavailable: 'accessibility',
  reason: permissionAdvice('keys'),
});

/** How the hook can run, or why it cannot. On macOS, typing in every app waits for the hook's process. */
export function keyHookPlan(
  platform: NodeJS.Platform,
  { XDG_SESSION_TYPE, WAYLAND_DISPLAY, DISPLAY }: NodeJS.ProcessEnv,
  isTrusted?: () => boolean,
): 'here' | 'apart' | KeyHookUnavailable {
  if (platform === 'darwin') return isTrusted?.() === false ? noAccessibility() : 'apart';
  if (platform === 'win32') return 'here';
  // Under XWayland the hook would start, and then see only the keys sent to X11 windows.
  if (XDG_SESSION_TYPE === 'wayland' || (WAYLAND_DISPLAY && XDG_SESSION_TYPE !== 'x11')) return WAYLAND;
  return DISPLAY ? 'here' : NO_DISPLAY;
}

function unavailableFrom(error: unknown): KeyHookUnavailable {
  const cause = causeOf(error);
  if (/Accessibility API|assistive devices/.test(cause)) return noAccessibility();
  if (cause.includes('XOpenDisplay failure')) return NO_DISPLAY;
  return {
    unavailable: 'failed',
    reason: phrase('The key hook could not start: {{cause}}', { cause }),
  };
}

async function recognise(place: 'here' | 'apart', { bindings, onGesture }: KeyHookOptions): Promise<KeyHook> {
  let recogniser = new GestureRecogniser(bindings);
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let pointer: ReturnType<KeyHook['pointer']>;
  let onKey: (() => void) | undefined;

  function report(gesture: Gesture | undefined): void {
    // Not from inside the native callback, where an exception would abort the process.
    if (gesture) setImmediate(onGesture, gesture);
    clearTimeout(timer);
    const { deadline } = recogniser;
    if (deadline === undefined) return;
    timer = setTimeout(
      () => report(recogniser.advance(performance.now())),
      Math.max(1, deadline - performance.now()),
    );
  }

  function onInput(input: KeyInput): void {
    if ('modifier' in input) onKey?.();
    report(recogniser.handle(input, performance.now()));
  }

  const stopListening = await (place === 'apart'
    ? listenApart([process.execPath, ...electronArguments()], onInput)
    : trialStart().then(() => listenHere(onInput, (point) => (pointer = point))));
  return {
    pointer: () => pointer,
    seesKeys() {
      const seen = new Promise<void>((resolve) => (onKey = resolve));
      return finishesWithin(PRESS_DEADLINE_MS, seen);
    },
    rebind(next) {
      report(recogniser.cancel('interrupted'));
      recogniser = new GestureRecogniser(next);
    },
    stop() {
      if (isStopped) return;
      isStopped = true;
      report(recogniser.cancel('interrupted'));
      stopListening();
    },
  };
}

/** Watches for the double-taps and holds among the bindings, in every app. One per process. Never rejects. */
export async function startKeyHook(options: KeyHookOptions): Promise<KeyHook | KeyHookUnavailable> {
  try {
    const plan = keyHookPlan(process.platform, process.env, options.isTrusted);
    return typeof plan === 'string' ? await recognise(plan, options) : plan;
  } catch (error) {
    return unavailableFrom(error);
  }
}
