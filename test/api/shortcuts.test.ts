import { describe, expect, it } from 'vitest';
import { bindingSchema, bindingsSchema } from '../../electron/api/settings/settings.ts';
import { say } from '../../electron/api/language.ts';
import {
  conflictOf,
  DEFAULT_BINDINGS,
  describeBinding,
  effectiveBinding,
  FALLBACK_ACCELERATORS,
  NEW_RECORDING,
  recordKey,
  SHORTCUT_ACTIONS,
  type Binding,
  type Modifier,
  type ShortcutAction,
} from '../../electron/api/settings/shortcuts.ts';

const press = (accelerator: string): Binding => ({ kind: 'accelerator', accelerator });
const hold = (...modifiers: Modifier[]): Binding => ({ kind: 'hold', modifiers });
const doubleTap = (modifier: Modifier): Binding => ({ kind: 'doubleTap', modifier });

function conflict(action: ShortcutAction, binding: Binding, platform: string, bindings = DEFAULT_BINDINGS) {
  const found = conflictOf(bindings, action, binding, platform);
  return found && say(found);
}

describe('bindings', () => {
  it.each(['darwin', 'linux', 'win32'])(
    'has defaults and fallbacks that clash with nothing on %s',
    (platform) => {
      expect(bindingsSchema.parse(DEFAULT_BINDINGS)).toEqual(DEFAULT_BINDINGS);
      for (const action of SHORTCUT_ACTIONS) {
        expect(conflict(action, DEFAULT_BINDINGS[action], platform)).toBeUndefined();
        expect(conflict(action, press(FALLBACK_ACCELERATORS[action]), platform)).toBeUndefined();
      }
    },
  );

  it.each([
    hold('Control'),
    hold('Alt', 'Alt'),
    { kind: 'doubleTap', modifier: 'A' },
    ...['', 'Control+', 'Control+Alt', 'Control+A+B', 'Hyper+A', 'Control+ㄱ', 'constructor+A'].map(press),
  ])('rejects %j', (binding) => {
    expect(bindingSchema.safeParse(binding).success).toBe(false);
  });

  it('falls back only for gestures, and only without the hook', () => {
    const bindings = { ...DEFAULT_BINDINGS, focusDock: press('Control+F9') };
    expect(effectiveBinding(bindings, 'quickInput', true)).toEqual(doubleTap('Control'));
    expect(effectiveBinding(bindings, 'quickInput', false)).toEqual(press(FALLBACK_ACCELERATORS.quickInput));
    expect(effectiveBinding(bindings, 'focusDock', false)).toEqual(press('Control+F9'));
  });

  it.each([
    [doubleTap('Control'), 'darwin', 'Double-tap Control'],
    [hold('Alt', 'Control'), 'darwin', 'Hold Control+Option'],
    [hold('Meta', 'Control'), 'win32', 'Hold Ctrl+Win'],
    [press('CmdOrCtrl+shift+enter'), 'darwin', 'Shift+Command+Return'],
    [press('CmdOrCtrl+shift+enter'), 'linux', 'Ctrl+Shift+Return'],
  ])('describes %j on %s', (binding, platform, words) => {
    expect(describeBinding(binding, platform)).toBe(words);
  });
});

describe('conflicts', () => {
  it.each([
    [doubleTap('Control'), 'linux', 'Double-tap Ctrl is already the shortcut for Quick Input.'],
    [hold('Alt', 'Control'), 'darwin', 'Hold Control+Option is already the shortcut for Push to Talk.'],
    [press('shift+option+ctrl+x'), 'linux', 'Ctrl+Alt+Shift+X is already the shortcut for Screen Context.'],
    [
      press('Meta+Alt+Shift+Space'),
      'darwin',
      'Option+Shift+Command+Space is the fallback shortcut for Quick Input.',
    ],
    [press('Meta+3'), 'darwin', 'Pickle HUD already uses Command+3.'],
    [press('Alt+Enter'), 'linux', 'Pickle HUD already uses Alt+Return.'],
    [press('Option+Up'), 'darwin', 'Pickle HUD already uses Option+Up.'],
    [press('Meta+Q'), 'darwin', 'The system and other apps need Command+Q.'],
    [press('Control+C'), 'darwin', 'The system and other apps need Control+C.'],
    [press('Control+Shift+V'), 'linux', 'The system and other apps need Ctrl+Shift+V.'],
    [press('Alt+F4'), 'win32', 'The system and other apps need Alt+F4.'],
    [press('Alt+E'), 'darwin', 'Option+E types a character.'],
    [press('K'), 'linux', 'K needs a modifier other than Shift.'],
    [press('Shift+K'), 'linux', 'Shift+K needs a modifier other than Shift.'],
  ])('refuses %j on %s', (binding, platform, words) => {
    expect(conflict('focusDock', binding, platform)).toBe(words);
  });

  it.each([
    [doubleTap('Alt'), 'darwin'],
    [hold('Control', 'Shift'), 'linux'],
    [press('Alt+Space'), 'darwin'],
    [press('Meta+3'), 'linux'],
  ])('allows %j on %s', (binding, platform) => {
    expect(conflict('focusDock', binding, platform)).toBeUndefined();
  });

  it('frees a fallback that is not needed, and then refuses the gesture that would need it', () => {
    const fallback = press(FALLBACK_ACCELERATORS.quickInput);
    const bindings = { ...DEFAULT_BINDINGS, quickInput: press('Control+F9') };
    expect(conflict('focusDock', fallback, 'linux', bindings)).toBeUndefined();
    expect(conflict('quickInput', doubleTap('Alt'), 'linux', { ...bindings, focusDock: fallback })).toBe(
      'This needs Ctrl+Alt+Shift+Space as its fallback, which is the shortcut for What Needs Me.',
    );
  });
});

/** Steps are `+key` or `+key/code` for a press, `-key` for a release, or a wait in milliseconds. */
function record(script: string) {
  const down = new Set<string>();
  let recording = NEW_RECORDING;
  let timeStamp = 0;
  for (const step of script.split(' ')) {
    timeStamp += /^\d/.test(step) ? Number(step) : 40;
    if (/^\d/.test(step)) continue;
    const [key = '', code = key] = step.slice(1).split('/');
    const isPress = step.startsWith('+');
    down[isPress ? 'add' : 'delete'](key);
    const [ctrlKey, altKey, shiftKey, metaKey] = ['Control', 'Alt', 'Shift', 'Meta'].map((name) =>
      down.has(name),
    );
    recording = recordKey(recording, {
      type: isPress ? 'keydown' : 'keyup',
      key,
      code,
      ctrlKey,
      altKey,
      shiftKey,
      metaKey,
      timeStamp,
    });
  }
  return recording.outcome;
}

describe('the recorder', () => {
  it.each([
    ['a double-tap', '+Alt -Alt +Alt -Alt', doubleTap('Alt')],
    ['no single tap', '+Alt -Alt', undefined],
    ['no slow taps', '+Alt -Alt 900 +Alt -Alt', undefined],
    ['no taps of two keys', '+Alt -Alt +Shift -Shift', undefined],
    ['no auto-repeat', '+Alt +Alt +Alt -Alt', undefined],
    ['a hold', '+Shift +Control -Shift +Control -Control', hold('Control', 'Shift')],
    ['an accelerator', '+Meta +Shift +K/KeyK -Shift -Meta', press('Shift+Meta+K')],
    ['the key under an Option character', '+Control +Alt +ß/KeyS', press('Control+Alt+S')],
    ['the key under a Korean letter', '+Control +ㅏ/KeyK', press('Control+K')],
    ['the letter of an AZERTY layout', '+Alt +a/KeyQ', press('Alt+A')],
    ['a shifted digit', '+Control +Shift +!/Digit1', press('Control+Shift+1')],
    ['punctuation', '+Control +Shift +?/Slash', press('Control+Shift+/')],
    ['an arrow', '+Control +ArrowDown', press('Control+Down')],
    ['a bare key, for conflictOf to explain', '+k/KeyK', press('K')],
    ['no hold around a key that cannot be bound', '+Control +Alt +Pause -Pause -Alt -Control', undefined],
    ['nothing from releasing the key that began the recording', '-Enter', undefined],
    ['Escape as cancelling', '+Escape', 'cancelled'],
  ])('records %s', (_, script, outcome) => {
    expect(record(script)).toEqual(outcome);
  });
});
