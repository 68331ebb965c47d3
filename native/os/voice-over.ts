import { spawnSync } from 'node:child_process';

/** By its process. Electron's own sign is also given by window managers and launchers that read the screen. */
export function isVoiceOverOn(platform: NodeJS.Platform = process.platform): boolean {
  return platform === 'darwin' && spawnSync('pgrep', ['-x', 'VoiceOver']).status === 0;
}
