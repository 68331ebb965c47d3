// Runs the bundled Pi on the app's own runtime.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dataFolder, makePrivateFolder } from '../../../../native/os/data-folder.ts';
import { writeLauncher } from '../../../../native/os/launcher.ts';
import { EXIT_GRACE_MS, IN_TERMINAL } from './bridge.ts';

// Electron needed this to start as Node. Left set, it would break Electron tools in the agent's commands.
delete process.env.ELECTRON_RUN_AS_NODE;
// Without it, an extension that starts this runtime for a subagent would get an app. Node spawns no batch file.
if (process.versions.electron && process.platform !== 'win32')
  try {
    makePrivateFolder(dataFolder());
    process.execPath = writeLauncher(join(dataFolder(), 'bin'), 'runtime', null);
  } catch {
    // Pi itself works without it, as on a full disk.
  }

const ORPHAN_CHECK_MS = 1000;
const driven = process.argv[2] === '--driven';

if (driven) {
  process.argv.splice(2, 1);
  const host = process.ppid;
  let isLeaving = false;
  process.on('SIGTERM', function noteSignal() {
    isLeaving = true;
    // Until Pi listens too, the signal must end the process as usual.
    if (process.off('SIGTERM', noteSignal).listenerCount('SIGTERM') === 0)
      process.kill(process.pid, 'SIGTERM');
  });
  // Pi leaves when its input closes, unless an extension holds it up. A second signal would cut that short.
  const check = setInterval(() => {
    if (process.ppid === host) return;
    clearInterval(check);
    if (!isLeaving) process.kill(process.pid, 'SIGTERM');
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), EXIT_GRACE_MS).unref();
  }, ORPHAN_CHECK_MS).unref();
} else if (process.argv.includes('--session')) {
  Object.assign(globalThis, { [IN_TERMINAL]: true });
  process.argv.splice(2, 0, '--extension', fileURLToPath(new URL('pi-extension.js', import.meta.url)));
}

const rpcEntry = import.meta.resolve('@earendil-works/pi-coding-agent/rpc-entry');
(await import('node:module')).enableCompileCache();
await import(driven ? rpcEntry : new URL('cli.js', rpcEntry).href);
