// Every npm script starts here, on whatever Node the system has and perhaps with nothing installed.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasLockedPackages, manifestForRunning } from './locked-packages.js';
import { runInPlace } from './run-in-place.js';

const root = join(import.meta.dirname, '..', '..');
const projectNode = join(
  root,
  'node_modules',
  'node',
  'bin',
  process.platform === 'win32' ? 'node.exe' : 'node',
);

function npm(cwd, ...args) {
  // Not `npm` from the PATH: it would run on the project's Node, which `npm ci` deletes.
  const { npm_node_execpath: node, npm_execpath: cli } = process.env;
  const [command, ...prefix] = node && cli ? [node, cli] : ['npm'];
  // Inside `npm install -g`, npm's settings say global.
  const local = ['--global=false', '--location=project'];
  const { status } = spawnSync(command, [...prefix, ...args, ...local], {
    cwd,
    stdio: ['ignore', 2, 2],
  });
  if (status === 0) return;
  console.error(`"npm ${args.join(' ')}" failed.`);
  process.exit(status ?? 1);
}

// Native modules ship their binaries, so only `node`, which fetches its own, needs its install script.
// npm's warnings are about the system's Node, which none of these packages will run on.
const QUIETLY = ['--include=dev', '--ignore-scripts', '--loglevel=error', '--no-audit', '--no-fund'];

/** npm cannot install a part of a lockfile, but beside a shorter package.json it prunes one, keeping the versions. */
function installPart(manifest) {
  const modules = join(root, 'node_modules');
  const draft = join(root, 'node_modules.draft');
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft);
  writeFileSync(join(draft, 'package.json'), JSON.stringify(manifest));
  for (const name of ['package-lock.json', '.npmrc']) copyFileSync(join(root, name), join(draft, name));
  npm(draft, 'install', '--prefix', draft, ...QUIETLY);
  rmSync(modules, { recursive: true, force: true });
  renameSync(join(draft, 'node_modules'), modules);
  rmSync(draft, { recursive: true });
}

const forRunning = manifestForRunning(root);
const onlyRuns = ['start', 'prepare'].includes(process.argv[2]);
if (!hasLockedPackages(root, onlyRuns ? forRunning : undefined)) {
  console.error('Installing packages…');
  // Adding the rest leaves Electron in place, and an app that is running.
  if (hasLockedPackages(root, forRunning)) npm(root, 'install', '--no-save', ...QUIETLY);
  else if (onlyRuns && !existsSync(join(root, 'node_modules', 'vitest'))) installPart(forRunning);
  else npm(root, 'ci', ...QUIETLY);
}
if (!existsSync(projectNode)) {
  npm(root, 'rebuild', 'node', '--ignore-scripts=false');
  // The program is a hard link. What stays behind there is 65 MB of C++ headers.
  rmSync(join(root, 'node_modules', 'node', 'node_modules'), { recursive: true, force: true });
}

runInPlace(projectNode, [join(import.meta.dirname, 'main.ts'), ...process.argv.slice(2)]);
