// Global shortcuts: what can be bound, what clashes, and how a binding is shown and recorded.
import { phrase, t, type Phrase } from '../language.ts';

export const SHORTCUT_ACTIONS = [
  'quickInput',
  'pushToTalk',
  'screenContext',
  'focusDock',
  'overview',
] as const;
export type ShortcutAction = (typeof SHORTCUT_ACTIONS)[number];

/** Alt is Option on a Mac; Meta is Command, Super or the Windows key. In the order that menus show them. */
export const MODIFIERS = ['Control', 'Alt', 'Shift', 'Meta'] as const;
export type Modifier = (typeof MODIFIERS)[number];

/** How keys are told apart, by the hook and by the recorder alike. */
export const GESTURE_TIMING = { maxTapMs: 300, maxTapGapMs: 350, holdDelayMs: 250 };

/** A value of `process.platform`. */
type Platform = string;

interface Chord {
  modifiers: Modifier[];
  key: string;
}

const MODIFIER_BY_NAME = new Map<string, Modifier | 'Primary'>([
  ['control', 'Control'],
  ['ctrl', 'Control'],
  ['alt', 'Alt'],
  ['option', 'Alt'],
  ['shift', 'Shift'],
  ['meta', 'Meta'],
  ['super', 'Meta'],
  ['command', 'Meta'],
  ['cmd', 'Meta'],
  ['commandorcontrol', 'Primary'],
  ['cmdorctrl', 'Primary'],
]);

const PUNCTUATION_BY_CODE: Record<string, string> = {
  Backquote: '`',
  Minus: '-',
  Equal: '=',
  BracketLeft: '[',
  BracketRight: ']',
  Backslash: '\\',
  Semicolon: ';',
  Quote: "'",
  Comma: ',',
  Period: '.',
  Slash: '/',
};

const KEY_BY_NAME = new Map<string, string>([
  ...[
    ...'A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9'.split(' '),
    ...'Space Tab Return Escape Backspace Delete Insert Up Down Left Right Home End PageUp PageDown Plus'.split(
      ' ',
    ),
    ...Object.values(PUNCTUATION_BY_CODE),
    ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
    ...Array.from({ length: 10 }, (_, digit) => `num${digit}`),
  ].map((key) => [key.toLowerCase(), key] as const),
  ['enter', 'Return'],
  ['esc', 'Escape'],
]);

function inOrder(modifiers: readonly (Modifier | undefined)[]): Modifier[] {
  return MODIFIERS.filter((modifier) => modifiers.includes(modifier));
}

export function parseAccelerator(accelerator: string, platform: Platform): Chord | undefined {
  const names = accelerator.toLowerCase().split('+');
  const key = KEY_BY_NAME.get(names.pop() ?? '');
  const primary = platform === 'darwin' ? 'Meta' : 'Control';
  const modifiers = names
    .map((name) => MODIFIER_BY_NAME.get(name))
    .map((found) => (found === 'Primary' ? primary : found));
  return key && !modifiers.includes(undefined) ? { modifiers: inOrder(modifiers), key } : undefined;
}

export type Binding =
  | { kind: 'doubleTap'; modifier: Modifier }
  | { kind: 'hold'; modifiers: Modifier[] }
  | { kind: 'accelerator'; accelerator: string };
export type Bindings = Record<ShortcutAction, Binding>;

/**
 * What stands in for an action's double-tap or hold where the key hook cannot run. Systems and editors
 * leave three modifiers mostly free; these letters avoid the few that JetBrains IDEs and GNOME take.
 */
export const FALLBACK_ACCELERATORS: Record<ShortcutAction, string> = {
  quickInput: 'CommandOrControl+Alt+Shift+Space',
  pushToTalk: 'CommandOrControl+Alt+Shift+K',
  screenContext: 'CommandOrControl+Alt+Shift+X',
  focusDock: 'CommandOrControl+Alt+Shift+0',
  overview: 'CommandOrControl+Alt+Shift+9',
};

const pressOf = (accelerator: string): Binding => ({ kind: 'accelerator', accelerator });

export const DEFAULT_BINDINGS: Bindings = {
  quickInput: { kind: 'doubleTap', modifier: 'Control' },
  pushToTalk: { kind: 'hold', modifiers: ['Control', 'Alt'] },
  screenContext: pressOf(FALLBACK_ACCELERATORS.screenContext),
  focusDock: pressOf(FALLBACK_ACCELERATORS.focusDock),
  overview: pressOf(FALLBACK_ACCELERATORS.overview),
};

/** The binding that is in force, given whether the key hook runs. */
export function effectiveBinding(bindings: Bindings, action: ShortcutAction, hasKeyHook: boolean): Binding {
  const binding = bindings[action];
  return hasKeyHook || binding.kind === 'accelerator' ? binding : pressOf(FALLBACK_ACCELERATORS[action]);
}

export function describeAction(action: ShortcutAction): string {
  return {
    quickInput: t('Quick Input'),
    pushToTalk: t('Push to Talk'),
    screenContext: t('Screen Context'),
    focusDock: t('What Needs Me'),
    overview: t('Overview'),
  }[action];
}

function modifierNames(modifiers: Modifier[], platform: Platform): string[] {
  const names =
    platform === 'darwin'
      ? { Control: 'Control', Alt: 'Option', Shift: 'Shift', Meta: 'Command' }
      : { Control: 'Ctrl', Alt: 'Alt', Shift: 'Shift', Meta: platform === 'win32' ? 'Win' : 'Super' };
  return inOrder(modifiers).map((modifier) => names[modifier]);
}

function spell(accelerator: string, platform: Platform): string {
  const chord = parseAccelerator(accelerator, platform);
  return chord ? [...modifierNames(chord.modifiers, platform), chord.key].join('+') : accelerator;
}

/** In the current language, with the platform's key names. Equal for two spellings of the same keys. */
export function describeBinding(binding: Binding, platform: Platform): string {
  switch (binding.kind) {
    case 'doubleTap':
      return t('Double-tap {{key}}', { key: modifierNames([binding.modifier], platform).join() });
    case 'hold':
      return t('Hold {{keys}}', { keys: modifierNames(binding.modifiers, platform).join('+') });
    case 'accelerator':
      return spell(binding.accelerator, platform);
  }
}

const chords = (modifiers: string, keys: string): string[] =>
  keys.split(' ').map((key) => `${modifiers}+${key}`);

const APP_KEYS = [...chords('CmdOrCtrl', '1 2 3 4 5 6 7 8 9 K'), ...chords('Alt', 'Return Up')];

function systemKeys(platform: Platform): string[] {
  const everywhere = [
    ...chords('CmdOrCtrl', 'A C F N O P Q S T V W X Z Tab Space Left Right Backspace'),
    ...chords('CmdOrCtrl+Shift', 'Z Tab Left Right'),
    ...chords('Control', 'C D Z Tab'),
  ];
  if (platform === 'darwin') {
    return [
      ...everywhere,
      ...chords('Command', 'H M , ` Up Down'),
      ...chords('Command+Shift', '3 4 5 Q'),
      ...chords('Command+Control', 'Q F Space'),
      ...chords('Control', 'Space Up Down Left Right'),
      ...chords('Alt', 'Left Right Backspace'),
      'Command+Alt+Escape',
    ];
  }
  return [
    ...everywhere,
    ...chords('Control', 'Y Escape'),
    ...chords('Control+Shift', 'C V Escape'),
    ...chords('Alt', 'Tab F4 Space Shift+Tab'),
    ...chords('Super', 'D L Tab Space'),
    ...chords('Control+Alt', 'Delete Backspace'),
    ...(platform === 'linux' ? chords('Control+Alt', 'T F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12') : []),
  ];
}

function reservationOf(accelerator: string, platform: Platform): Phrase | undefined {
  const keys = spell(accelerator, platform);
  const isAmong = (list: string[]): boolean => list.some((other) => spell(other, platform) === keys);
  const { modifiers = [], key = '' } = parseAccelerator(accelerator, platform) ?? {};
  const strong = modifiers.filter((modifier) => modifier !== 'Shift');

  if (strong.length === 0) return phrase('{{keys}} needs a modifier other than Shift.', { keys });
  if (platform === 'darwin' && strong.join() === 'Alt' && key.length === 1) {
    return phrase('{{keys}} types a character.', { keys });
  }
  if (isAmong(APP_KEYS)) return phrase('Pickle HUD already uses {{keys}}.', { keys });
  if (isAmong(systemKeys(platform))) return phrase('The system and other apps need {{keys}}.', { keys });
  return undefined;
}

/** Why `action` cannot have `binding`, or undefined if it can. */
export function conflictOf(
  bindings: Bindings,
  action: ShortcutAction,
  binding: Binding,
  platform: Platform,
): Phrase | undefined {
  const reserved = binding.kind === 'accelerator' && reservationOf(binding.accelerator, platform);
  if (reserved) return reserved;

  const proposed = { ...bindings, [action]: binding };
  for (const hasKeyHook of [true, false]) {
    const keysOf = (owner: ShortcutAction): string =>
      describeBinding(effectiveBinding(proposed, owner, hasKeyHook), platform);
    const rival = SHORTCUT_ACTIONS.find((other) => other !== action && keysOf(other) === keysOf(action));
    if (!rival) continue;
    const values = { keys: keysOf(action), action: describeAction(rival) };
    if (hasKeyHook) return phrase('{{keys}} is already the shortcut for {{action}}.', values);
    return binding.kind === 'accelerator'
      ? phrase('{{keys}} is the fallback shortcut for {{action}}.', values)
      : phrase('This needs {{keys}} as its fallback, which is the shortcut for {{action}}.', values);
  }
  return undefined;
}

/** The part of a DOM KeyboardEvent that the recorder reads. */
export interface RecordedKey {
  type: string;
  key: string;
  code: string;
  ctrlKey: boolean;
  altKey: boolean;
  shiftKey: boolean;
  metaKey: boolean;
  timeStamp: number;
}

export interface Recording {
  /** The most modifiers that were down together in the current press. */
  held: Modifier[];
  pressedAt?: number;
  lastTap?: { modifier: Modifier; at: number };
  /** Once set, the recording is over. A bare Escape cancels. */
  outcome?: Binding | 'cancelled';
}

export const NEW_RECORDING: Recording = { held: [] };

/** A Latin letter follows the keyboard layout. Other keys go by position, since Option or an IME changes them. */
function keyOf({ key, code }: RecordedKey): string | undefined {
  if (/^[a-z]$/i.test(key)) return key.toUpperCase();
  const name = code.replace(/^(Key|Digit|Arrow)/, '').replace(/^Numpad/, 'num');
  return PUNCTUATION_BY_CODE[code] ?? KEY_BY_NAME.get(name.toLowerCase());
}

function afterModifiersReleased({ held, pressedAt = 0, lastTap }: Recording, at: number): Recording {
  const [modifier] = held;
  if (held.length > 1) return { held, outcome: { kind: 'hold', modifiers: held } };
  if (!modifier || at - pressedAt > GESTURE_TIMING.maxTapMs) return NEW_RECORDING;
  return lastTap?.modifier === modifier && pressedAt - lastTap.at <= GESTURE_TIMING.maxTapGapMs
    ? { held, outcome: { kind: 'doubleTap', modifier } }
    : { held: [], lastTap: { modifier, at } };
}

/** Give it every keydown and keyup, starting from `NEW_RECORDING`, until there is an `outcome`. */
export function recordKey(recording: Recording, event: RecordedKey): Recording {
  if (recording.outcome) return recording;
  const flags = { Control: event.ctrlKey, Alt: event.altKey, Shift: event.shiftKey, Meta: event.metaKey };
  const down = MODIFIERS.filter((modifier) => flags[modifier]);
  const isPress = event.type === 'keydown';

  if (MODIFIERS.some((modifier) => modifier === event.key)) {
    if (!isPress) return down.length > 0 ? recording : afterModifiersReleased(recording, event.timeStamp);
    const held = down.length >= recording.held.length ? down : recording.held;
    return { ...recording, held, pressedAt: recording.pressedAt ?? event.timeStamp };
  }
  if (!isPress) return recording;

  const key = keyOf(event);
  if (!key) return NEW_RECORDING;
  if (key === 'Escape' && down.length === 0) return { held: [], outcome: 'cancelled' };
  return { held: down, outcome: pressOf([...down, key].join('+')) };
}
