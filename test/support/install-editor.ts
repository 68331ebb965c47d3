import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cachedFolder } from './cache.ts';

const VERSION = '4.114.0';

/** The folder of conda-forge's code-server, installed first if need be. */
export const installedEditor = () =>
  cachedFolder(`code-server-${VERSION}`, async (draft) => {
    const options = ['--quiet', '--yes', '--always-copy', '--override-channels', '--channel', 'conda-forge'];
    await promisify(execFile)('micromamba', [
      'create',
      ...options,
      '--prefix',
      draft,
      `code-server=${VERSION}`,
    ]);
    // It holds the address that each package came from.
    rmSync(join(draft, 'conda-meta'), { recursive: true });
  });
