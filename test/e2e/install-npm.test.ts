// Installs for real from the package registries, which takes minutes: `npm run test:install`.
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { environmentBeforeNpm } from '../../native/setup/environment.ts';
import { useDesktop } from '../support/app.ts';
import { createWorld, type World } from '../support/world.ts';
import { commandAt, quitHost, run, runPickle } from './install-support.ts';

/** The system's own Node and npm, with the person's registry settings, and Electron's download refused. */
async function installerEnvironment(world: World) {
  const mirror = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(mirror, 'listening');
  world.onCleanup(() => mirror.close());
  const network = Object.entries(process.env).filter(([name]) => /_proxy$|^SSL_CERT|CA_CERTS$/i.test(name));
  return {
    ...Object.fromEntries(network),
    HOME: world.home,
    PICKLE_HOME: world.dataFolder,
    PATH: environmentBeforeNpm(process.env).PATH,
    ELECTRON_MIRROR: `http://127.0.0.1:${mirror.address().port}/`,
    npm_config_userconfig: join(homedir(), '.npmrc'),
    npm_config_cache: join(homedir(), '.npm'),
    npm_config_prefer_offline: 'true',
  };
}

/** A repository of the work tree as it is, committed or not. */
async function repositoryIn(folder: string) {
  const { stdout } = await run('git', ['ls-files', '-zco', '--exclude-standard'], { cwd: appFile() });
  for (const path of stdout.split('\0'))
    if (path && existsSync(appFile(path))) cpSync(appFile(path), join(folder, path));
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  for (const args of [['init'], ['add', '.'], [...identity, 'commit', '-m', 'Test']])
    await run('git', args, { cwd: folder });
  return `git+file://${folder}`;
}

describe.runIf(process.env.PICKLE_TEST_INSTALL)('npm install -g', { timeout: 1_800_000 }, () => {
  const desktop = useDesktop();

  test.each(['tarball', 'git URL'])(
    'from a %s gives a pickle that opens the app and runs a Pickle',
    async (kind) => {
      const world = await createWorld();
      const { home } = world;
      const env = await installerEnvironment(world);
      const npm = (cwd: string, ...args: string[]) => run('npm', args, { cwd, env, maxBuffer: 2 ** 26 });
      const tarball = async () => {
        await npm(appFile(), 'pack', '--pack-destination', home);
        return join(
          home,
          readdirSync(home).find((name) => name.endsWith('.tgz'))!,
        );
      };
      const source = kind === 'tarball' ? await tarball() : await repositoryIn(join(home, 'source'));
      const prefix = join(home, 'prefix');
      await npm(home, 'install', '-g', '--prefix', prefix, source);

      Object.assign(world.env, desktop.env, { PATH: env.PATH, ELECTRON_MIRROR: env.ELECTRON_MIRROR });
      world.onCleanup(() => quitHost(world));
      const pickle = commandAt(join(prefix, 'bin/pickle'), world);
      const { pid } = await pickle('open');
      expect(readFileSync(`/proc/${pid}/cmdline`, 'utf8')).toContain(
        join(prefix, 'lib/node_modules/pickle-hud'),
      );
      await expect
        .poll(() => desktop.xdotool('search', '--onlyvisible', '--name', 'Pickle HUD'))
        .not.toBe('');
      await runPickle(pickle);

      const { stdout } = await run('du', ['-sm', '--exclude=.cache', prefix]);
      console.log(`Installed from a ${kind}, without Electron's runtime: ${parseInt(stdout)} MB`);
      expect(parseInt(stdout)).toBeLessThan(200);
    },
  );
});
