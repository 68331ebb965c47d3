import { exec, execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { appFile } from '../app-files.ts';

/** As a lockfile has it. */
export interface Pinned {
  version: string;
  integrity: string;
}

/** Fetches one package without its dependencies, and lends its folder to `use`. */
export async function withUnpacked(
  name: string,
  { version, integrity }: Pinned,
  use: (folder: string) => unknown,
): Promise<void> {
  const scratch = await mkdtemp(join(tmpdir(), 'pickle-package-'));
  try {
    // Through a shell, because npm is a batch file on Windows; in the project, so that its .npmrc applies.
    await promisify(exec)(`npm pack ${name}@${version} --ignore-scripts --prefer-offline --loglevel=error`, {
      cwd: appFile(),
      env: { ...process.env, npm_config_pack_destination: scratch, npm_config_dry_run: 'false' },
    });
    const [tarball = ''] = await readdir(scratch);
    if (`sha512-${hash('sha512', await readFile(join(scratch, tarball)), 'base64')}` !== integrity)
      throw new Error(`The download of ${name} ${version} does not match its pinned checksum.`);
    await promisify(execFile)('tar', ['-xzf', tarball], { cwd: scratch });
    await use(join(scratch, 'package'));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
