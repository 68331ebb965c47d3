import type { Settings } from './settings.ts';

/** Stands for Picky's id, also before its first use. */
export const PICKY = 'picky';

/** A one-shot target wins once, then the pin applies; with neither, input goes to Picky. */
export function recipientOf({ nextTarget, pinned }: Pick<Settings, 'nextTarget' | 'pinned'>): string {
  return nextTarget ?? pinned ?? PICKY;
}
