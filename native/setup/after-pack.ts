// electron-builder calls this on the unpacked app, before it signs it or makes an installer.
import { chmodSync, copyFileSync, cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AfterPackContext } from 'electron-builder';
import manifest from '../../package.json' with { type: 'json' };
import { appFile } from '../app-files.ts';
import { leftovers } from './build.ts';

/** Copied here, because electron-builder would drop the types and examples that Pi sends the model to read. */
const CARRIED = 'dist/node_modules';

function putStartScriptInFront(program: string): void {
  renameSync(program, `${program}-bin`);
  copyFileSync(appFile('native', 'setup', 'start-linux.sh'), program);
  chmodSync(program, 0o755);
}

export function afterPack({ appOutDir, packager, electronPlatformName }: AfterPackContext): void {
  const resources = packager.getResourcesDir(appOutDir);
  const app = join(resources, 'app');
  for (const path of leftovers(join(app, 'dist'))) rmSync(join(app, 'dist', path));
  rmSync(join(resources, 'default_app.asar'), { force: true });
  cpSync(appFile(CARRIED), join(app, CARRIED), { recursive: true });
  if (electronPlatformName === 'linux') putStartScriptInFront(join(appOutDir, manifest.name));
}
