import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { electronLaunch } from '../../native/electron-runtime.ts';
import { environmentBeforeNpm } from '../../native/setup/environment.ts';
import { hasLockedPackages, manifestForRunning } from '../../native/setup/locked-packages.js';
import { missingPackages } from '../../native/setup/system-packages.ts';

test('packages are installed again only when they differ from the lockfile', () => {
  const root = mkdtempSync(join(tmpdir(), 'pickle-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const list = (file: string, packages: object) =>
    writeFileSync(join(root, file), JSON.stringify({ packages }));
  const dill = { 'node_modules/dill': { version: '1.0.0' } };
  list('package-lock.json', {
    '': {},
    ...dill,
    'node_modules/mac-only': { version: '1.0.0', optional: true },
  });
  expect(hasLockedPackages(root)).toBe(false);

  mkdirSync(join(root, 'node_modules/dill'), { recursive: true });
  list('node_modules/.package-lock.json', dill);
  expect(hasLockedPackages(root)).toBe(true);

  list('package-lock.json', { 'node_modules/dill': { version: '2.0.0' } });
  expect(hasLockedPackages(root)).toBe(false);
});

test('running the app needs only its own part of the lockfile', () => {
  const root = mkdtempSync(join(tmpdir(), 'pickle-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const write = (file: string, value: object) => writeFileSync(join(root, file), JSON.stringify(value));
  const packages = (names: string[], version = '1.0.0') =>
    Object.fromEntries(names.map((name) => [`node_modules/${name}`, { version }]));
  const needed = ['dill', 'vite', 'brine'];
  for (const name of needed) mkdirSync(join(root, 'node_modules', name), { recursive: true });
  write('package.json', { dependencies: { dill: '1' }, devDependencies: { vite: '1', vitest: '1' } });
  write('package-lock.json', { packages: packages([...needed, 'vitest', 'chai']) });
  const suffices = (installed: object) => {
    write('node_modules/.package-lock.json', { packages: installed });
    return hasLockedPackages(root, manifestForRunning(root));
  };
  expect(suffices(packages(needed))).toBe(true);
  expect(hasLockedPackages(root)).toBe(false);
  expect(suffices(packages(['dill', 'brine']))).toBe(false);
  expect(suffices({ ...packages(needed), ...packages(['brine'], '0.9.0') })).toBe(false);
});

test('the build imports only packages that the first npm start installs', async () => {
  const { metafile } = await build({
    entryPoints: [appFile('native', 'setup', 'main.ts')],
    ...{ bundle: true, platform: 'node', format: 'esm', packages: 'external', metafile: true, write: false },
    // Only packaging loads it.
    external: ['*/vsix.ts'],
  });
  const { dependencies, devDependencies } = manifestForRunning(appFile());
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .flatMap(({ path }) => (isBuiltin(path) ? [] : (/^(@[^/]+\/)?\w[^/]*/.exec(path)?.[0] ?? [])));
  expect(imported).toContain('vite');
  expect(imported.filter((name) => !(name in dependencies || name in devDependencies))).toEqual([]);
});

test('missing system packages are named as this release of Debian names them', () => {
  const wanted = ['libasound2', 'libnss3', 'xvfb'];
  expect(missingPackages(wanted, ['libnss3'])).toEqual(['libasound2', 'xvfb']);
  expect(missingPackages(wanted, ['libnss3', 'libssl3t64'])).toEqual(['libasound2t64', 'xvfb']);
  expect(missingPackages(wanted, ['libnss3', 'libasound2t64', 'xvfb'])).toEqual([]);
});

test("the app gets the person's environment without what npm added", () => {
  const own = '/usr/bin:/opt/tools/node_modules/.bin';
  const env = environmentBeforeNpm({
    PATH: `/src/hud/node_modules/.bin:/src/node_modules/.bin:/npm/run-script/lib/node-gyp-bin:${own}`,
    npm_config_local_prefix: '/src/hud',
    INIT_CWD: '/src/hud',
    ELECTRON_RUN_AS_NODE: '1',
    NPM_TOKEN: 'mine',
    NODE_OPTIONS: '--mine',
  });
  expect(env).toEqual({ PATH: own, NPM_TOKEN: 'mine', NODE_OPTIONS: '--mine' });
});

test('an override that holds no Electron is refused, not passed over', () => {
  vi.stubEnv('ELECTRON_OVERRIDE_DIST_PATH', import.meta.dirname);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(electronLaunch).toThrow(`${import.meta.dirname}, which holds no Electron`);
});
