// What follows from where the app's program is on a Mac.
import { existsSync } from 'node:fs';

/**
 * The program to run as Node. A process that sets its title, as Pi does, gets a Dock icon unless its bundle
 * says otherwise, which Electron's helper does.
 */
export function windowlessRuntime(
  program: string = process.execPath,
  platform: NodeJS.Platform = process.platform,
  exists: (file: string) => boolean = existsSync,
): string {
  const [, contents, name] = /^(.*\.app\/Contents)\/MacOS\/([^/]+)$/.exec(program) ?? [];
  if (platform !== 'darwin' || !contents || !name) return program;
  const helper = `${contents}/Frameworks/${name} Helper.app/Contents/MacOS/${name} Helper`;
  return exists(helper) ? helper : program;
}

/** Opened without being moved, the app runs from its disk image, or from a copy that goes when it quits. */
export function runsFromPassingPlace(
  program: string = process.execPath,
  platform: NodeJS.Platform = process.platform,
): boolean {
  return platform === 'darwin' && /\/AppTranslocation\/|^\/Volumes\/Pickle HUD[^/]*\//.test(program);
}
