import type { UiohookKeyboardEvent } from 'uiohook-napi';
import { causeOf, phrase, type Phrase } from '../../electron/api/language.ts';
import type { Bindings, Modifier } from '../../electron/api/settings/shortcuts.ts';
import { GestureRecogniser, type Gesture, type KeyInput } from './gestures.ts';
import { trialStart } from './trial-start.ts';

type Library = typeof import('uiohook-napi');

export interface KeyHookOptions {
  bindings: Bindings;
  onGesture: (gesture: Gesture) => void;
  /** On macOS, whether the app has Accessibility. Without this check, starting shows the system's prompt. */
  isTrusted?: () => boolean;
}

export interface KeyHook {
  rebind: (bindings: Bindings) => void;
  stop: () => void;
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
const NO_ACCESSIBILITY: KeyHookUnavailable = {
  unavailable: 'accessibility',
  reason: phrase(
    'Double-taps and holds need a permission. Allow Pickle HUD in System Settings > Privacy & Security > Accessibility.',
  ),
};

function obstacle({ isTrusted }: KeyHookOptions): KeyHookUnavailable | undefined {
  if (process.platform === 'darwin') return isTrusted?.() === false ? NO_ACCESSIBILITY : undefined;
  if (process.platform === 'win32') return undefined;
  const { XDG_SESSION_TYPE, WAYLAND_DISPLAY, DISPLAY } = process.env;
  // Under XWayland the hook would start, and then see only the keys sent to X11 windows.
  if (XDG_SESSION_TYPE === 'wayland' || (WAYLAND_DISPLAY && XDG_SESSION_TYPE !== 'x11')) return WAYLAND;
  return DISPLAY ? undefined : NO_DISPLAY;
}

function unavailableFrom(error: unknown): KeyHookUnavailable {
  const cause = causeOf(error);
  if (/Accessibility API|assistive devices/.test(cause)) return NO_ACCESSIBILITY;
  if (cause.includes('XOpenDisplay failure')) return NO_DISPLAY;
  return {
    unavailable: 'failed',
    reason: phrase('The key hook could not start: {{cause}}', { cause }),
  };
}

/** The only place that sees which key was pressed. Returns the function that stops listening. */
function listen({ uIOhook, UiohookKey: Key }: Library, onInput: (input: KeyInput) => void): () => void {
  const modifiers = new Map<number, Modifier>([
    [Key.Ctrl, 'Control'],
    [Key.CtrlRight, 'Control'],
    [Key.Alt, 'Alt'],
    [Key.AltRight, 'Alt'],
    [Key.Shift, 'Shift'],
    [Key.ShiftRight, 'Shift'],
    [Key.Meta, 'Meta'],
    [Key.MetaRight, 'Meta'],
  ]);
  uIOhook.start();
  uIOhook.on('keydown', ({ keycode }: UiohookKeyboardEvent) => {
    const modifier = modifiers.get(keycode);
    onInput(modifier ? { type: 'down', modifier } : { type: keycode === Key.Escape ? 'escape' : 'other' });
  });
  uIOhook.on('keyup', ({ keycode }: UiohookKeyboardEvent) => {
    const modifier = modifiers.get(keycode);
    if (modifier) onInput({ type: 'up', modifier });
  });
  uIOhook.on('mousedown', () => onInput({ type: 'other' }));
  uIOhook.on('wheel', () => onInput({ type: 'scroll' }));
  return () => {
    uIOhook.removeAllListeners();
    uIOhook.stop();
  };
}

function recognise(library: Library, { bindings, onGesture }: KeyHookOptions): KeyHook {
  let recogniser = new GestureRecogniser(bindings);
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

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

  const stopListening = listen(library, (input) => report(recogniser.handle(input, performance.now())));
  let pointer: ReturnType<KeyHook['pointer']>;
  library.uIOhook.on('mousemove', ({ x, y }) => (pointer = { x, y }));
  return {
    pointer: () => pointer,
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
    const known = obstacle(options);
    if (known) return known;
    await trialStart();
    return recognise(await import('uiohook-napi'), options);
  } catch (error) {
    return unavailableFrom(error);
  }
}
