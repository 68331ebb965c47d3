/** What `pickle doctor --desktop` tries. `key-press` needs a person. The terminal is last, because it takes the focus. */
export const DESKTOP_CHECKS = [
  'keys',
  'key-press',
  'notification',
  'microphone',
  'screenshot',
  'terminal',
] as const;
export type DesktopCheck = (typeof DESKTOP_CHECKS)[number];
