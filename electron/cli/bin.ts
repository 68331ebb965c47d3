#!/usr/bin/env node
// Must load on Node 20, where better-sqlite3 crashes: whatever needs more is imported after the check.
import { existsSync } from 'node:fs';
import { cacheCompiledCode } from '../../native/compile-cache.ts';
import { runBundle } from '../../native/run-bundle.ts';

function isNodeRecentEnough(): boolean {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  return major > 22 || (major === 22 && minor >= 19);
}

async function runOnRecentNode(): Promise<void> {
  const { appFile } = await import('../../native/app-files.ts');
  const { runInPlace } = await import('../../native/setup/run-in-place.js');
  const args = process.argv.slice(1);
  const projectNode = appFile('node_modules', 'node', 'bin', 'node');
  if (existsSync(projectNode)) {
    runInPlace(projectNode, args);
    return;
  }

  try {
    const { obtainElectron } = await import('../../native/setup/install-electron.ts');
    runInPlace(obtainElectron(), args, { ...process.env, ELECTRON_RUN_AS_NODE: '1' });
  } catch (error) {
    const { causeOf, t } = await import('../api/language.ts');
    const version = process.versions.node;
    console.error(
      t('pickle needs Node 22.19 or later, and this is {{version}}.', { version }),
      causeOf(error),
    );
    process.exitCode = 1;
  }
}

function run(bundle: string, command: string): unknown {
  // Most hooks load no other file, and opening Node's cache would add a fiftieth to them.
  const isHook = command === 'hook';
  if (!isHook) cacheCompiledCode();
  const { exports, keepCode } = runBundle(bundle, command, isHook ? cacheCompiledCode : undefined);
  process.once('exit', (exitCode) => exitCode === 0 && keepCode());
  return exports;
}

/** Agents wait for a hook around every command, so it skips the argument parser and all that it loads. */
async function runCommand(): Promise<void> {
  const args = process.argv.slice(2);
  const words = args.filter((word) => word !== '--json');
  const [command = '', agent, event] = words;
  // Spares the milliseconds in which Node would take its heap apart.
  process.once('beforeExit', () => process.exit());
  if (command === 'hook' && agent && !words.some((word) => word.startsWith('-'))) {
    const { runHook } = run('hook.cjs', command) as typeof import('./checkpoints/hook.ts');
    await runHook(agent, event, args.includes('--json'));
  } else if (command === 'list' || command === 'search') run('pickle-quick.cjs', command);
  else if (command === 'handoff') run('pickle-handoff.cjs', command);
  else run('pickle-main.cjs', /^(?!hook$)[a-z-]+$/.test(command) ? command : 'pickle');
}

async function start(): Promise<void> {
  const wasRelaunched =
    Boolean(process.env.PICKLE_LAUNCHED) &&
    (await import('../../native/setup/run-in-place.js')).dieWithLauncher();
  // Left set, it would turn every Electron app that a command starts into Node.
  delete process.env.ELECTRON_RUN_AS_NODE;

  if (wasRelaunched || isNodeRecentEnough()) await runCommand();
  else await runOnRecentNode();
}

void start();
