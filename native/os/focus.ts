export interface AppFocus {
  isActive: boolean;
  hasDialog: boolean;
  shown: { isFloating: boolean; isFocused: boolean }[];
}

/** Other systems focus the next window by themselves. macOS leaves the app active, with keys going nowhere. */
export function shouldHandFocusBack(
  { isActive, hasDialog, shown }: AppFocus,
  platform: NodeJS.Platform,
): boolean {
  const isInUse = hasDialog || shown.some(({ isFloating, isFocused }) => isFocused || !isFloating);
  return platform === 'darwin' && isActive && !isInUse;
}
