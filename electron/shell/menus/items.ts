import type { MenuItemConstructorOptions } from 'electron';

/** Its `click` needs nothing of a menu, so the overview can run it too. */
export interface Item extends MenuItemConstructorOptions {
  click?: () => void;
  submenu?: Item[];
}

export const SEPARATOR: Item = { type: 'separator' };

/** An ampersand would mark a mnemonic. */
export const literal = (text: string): string => text.replaceAll('&', '&&');
