// What the npm scripts do once bootstrap.js has installed the npm packages.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, dirname, resolve } from 'node:path';
import { causeOf } from '../../electron/api/language.ts';
import manifest from '../../package.json' with { type: 'json' };
import { appFile } from '../app-files.ts';
import { electronLaunch, requireElectron } from '../electron-runtime.ts';
import { build, leftovers } from './build.ts';
import { environmentBeforeNpm } from './environment.ts';
import { undoLinkToClone } from './git-install.ts';
import { installElectron } from './install-electron.ts';
import { dieWithLauncher } from './run-in-place.js';
import { EXTRAS, installSystemPackages, installTestPackages, LIBRARIES } from './system-packages.ts';

function become(command: string, args: string[], env: NodeJS.ProcessEnv): void {
  if (process.platform !== 'win32') process.execve?.(command, [command, ...args], env);
  process.exit(spawnSync(command, args, { env, stdio: 'inherit' }).status ?? 1);
}

function installRuntime(): void {
  installSystemPackages(LIBRARIES, EXTRAS);
  installElectron();
}

async function start(extraArgs: string[]): Promise<void> {
  installRuntime();
  await build();
  const { command, args } = electronLaunch();
  become(command, [...args, ...extraArgs], environmentBeforeNpm(process.env));
}

function installTestTools(): void {
  installTestPackages();
  installElectron();
}

function runScript(script: string, args: string[]): void {
  const PATH = [appFile('node_modules', '.bin'), process.env.PATH].join(delimiter);
  become(process.execPath, [appFile(script), ...args], { ...process.env, PATH });
}

/** The test runner's own set-up builds. */
function test(args: string[]): void {
  installTestTools();
  runScript('node_modules/vitest/vitest.mjs', ['run', ...args]);
}

async function bench(args: string[]): Promise<void> {
  installTestTools();
  await build();
  runScript('test/bench/run.ts', args);
}

/** Before npm packs the project, which it also does to install from a git URL. */
async function prepare(): Promise<void> {
  await build();
  writeFileSync(appFile('dist', '.npmignore'), leftovers(appFile('dist')).join('\n'));
  undoLinkToClone(appFile(), manifest.name, process.env);
}

function outputFolder(builderArgs: string[]): string {
  const chosen = builderArgs.map((word) => /^-c\.directories\.output=(.+)/.exec(word)?.[1]).findLast(Boolean);
  return resolve(appFile(), chosen ?? 'release');
}

async function packageApp(args: string[]): Promise<void> {
  installElectron();
  await build();
  await (await import('../vscode/vsix.ts')).writeVsix(outputFolder(args));
  // On Linux, the runtime that the tests ran on, which needs no download. Elsewhere electron-builder gets its own.
  const runtime = process.platform === 'linux' ? [`-c.electronDist=${dirname(requireElectron())}`] : [];
  runScript('node_modules/electron-builder/cli.js', ['--publish=never', ...runtime, ...args]);
}

async function buildAll(): Promise<void> {
  await build();
  try {
    installRuntime();
  } catch (error) {
    console.error(`The pickle command is built, but cannot open windows yet. ${causeOf(error)}`);
  }
}

dieWithLauncher();
const [task, ...args] = process.argv.slice(2);
try {
  if (task === 'start') await start(args);
  else if (task === 'test') test(args);
  else if (task === 'build') await buildAll();
  else if (task === 'bench') await bench(args);
  else if (task === 'prepare') await prepare();
  else if (task === 'package') await packageApp(args);
  else throw new Error('Name a task: start, test, build, bench, prepare or package.');
} catch (error) {
  console.error(causeOf(error));
  process.exitCode = 1;
}
