import type { KeyboardEvent } from 'react';
import { isMac } from './host-store.ts';

/** An input method is using this key. Korean ones send Enter again once the last syllable is in. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || nativeEvent.key === 'Process';
}

export function keyName(key: string): string {
  return isMac() ? key : key.replace('⇧', 'Shift+').replace('↩', 'Enter').replace('⌫', 'Backspace');
}

export function optionKey(key: string): string {
  return `${isMac() ? '⌥' : 'Alt+'}${keyName(key)}`;
}

export function commandKey(key: string): string {
  return `${isMac() ? '⌘' : 'Ctrl+'}${keyName(key)}`;
}

export function holdsCommand({ metaKey, ctrlKey }: { metaKey: boolean; ctrlKey: boolean }): boolean {
  return isMac() ? metaKey : ctrlKey;
}
