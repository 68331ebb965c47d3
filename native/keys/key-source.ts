// The only place that sees which key was pressed.
import type { UiohookKeyboardEvent } from 'uiohook-napi';
import type { Modifier } from '../../electron/api/settings/shortcuts.ts';
import type { KeyInput } from './gestures.ts';

/** One per process. Returns the function that stops listening. */
export async function listenHere(
  onInput: (input: KeyInput) => void,
  onPointer: (point: { x: number; y: number }) => void = () => undefined,
): Promise<() => void> {
  const { uIOhook, UiohookKey: Key } = await import('uiohook-napi');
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
  uIOhook.on('mousemove', ({ x, y }) => onPointer({ x, y }));
  return () => {
    uIOhook.removeAllListeners();
    uIOhook.stop();
  };
}
