// A real file system that, like a Mac's, keeps how a name was spelled but ignores its case and composition.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { beforeAll, vi } from 'vitest';
import { cachedFolder } from './cache.ts';

const run = promisify(execFile);

/** Its own /run and pool name keep the daemon apart from any other. It leaves when its input closes. */
const SERVE = `
  mount --make-private "$(findmnt -no TARGET -T /run | tail -1)"
  mount -t tmpfs tmpfs /run
  mkdir /run/lock
  zfs-fuse --no-daemon --no-kstat-mount -a 0 -e 0 >&2 &
  trap "kill -9 $!; wait" EXIT
  until zpool list >/dev/null 2>&1; do kill -0 $!; sleep 0.05; done
  truncate -s 1G "$1/pool"
  zpool create -o cachefile=none -m "$1/disk" -O casesensitivity=insensitive -O normalization=formD mac$$ "$1/pool" >&2
  mountpoint -q "$1/disk"
  echo ready
  cat`;

export const canHaveMacDisk =
  process.platform === 'darwin' ||
  (process.getuid?.() === 0 && ['/dev/fuse', '/usr/bin/apt-get'].every(existsSync));

/** Unpacked, since installing the package would start a service. */
const unpackedZfs = () =>
  cachedFolder('zfs-fuse', async (draft) => {
    mkdirSync(draft);
    await run('apt-get', ['update']);
    await run('apt-get', ['download', 'zfs-fuse', 'libfuse2', 'libaio1', 'libtirpc3'], { cwd: draft });
    for (const name of readdirSync(draft)) await run('dpkg', ['--extract', name, '.'], { cwd: draft });
  });

/** Puts the temporary folder of this file's tests on such a disk. */
export function useMacDisk() {
  if (process.platform === 'darwin') return;
  beforeAll(async () => {
    const zfs = await unpackedZfs();
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pickle-disk-')));
    // Shared, so that the daemon's mount shows here too.
    execFileSync('mount', ['--bind', '--make-shared', folder, folder]);
    const libraries = globSync(`${zfs}/{,usr/}lib/*-linux-gnu`);
    const daemon = spawn(
      'unshare',
      ['--mount', '--propagation=unchanged', 'sh', '-ec', SERVE, 'sh', folder],
      {
        env: { PATH: `${zfs}/sbin:/usr/sbin:/usr/bin:/bin`, LD_LIBRARY_PATH: libraries.join(':') },
      },
    );
    const said = text(daemon.stderr);
    const ended = once(daemon, 'exit');
    const leave = async () => {
      daemon.stdin.end();
      await ended;
      execFileSync('umount', ['--recursive', '--lazy', folder]);
      rmSync(folder, { recursive: true });
    };
    await Promise.race([once(daemon.stdout, 'data'), ended]);
    if (daemon.exitCode !== null) throw new Error(await leave().then(() => said));
    vi.stubEnv('TMPDIR', join(folder, 'disk'));
    return leave;
  });
}
