import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { appFile } from '../../../../native/app-files.ts';
import { writeLauncher } from '../../../../native/os/launcher.ts';
import { findProcesses, isAlive } from '../../../../native/os/processes.ts';
import { fileSource } from '../../kit/files/discovery.ts';
import type { Runner } from '../../runner.ts';
import { piFolder } from '../folder.ts';
import { EXIT_GRACE_MS } from './bridge.ts';
import { PiRun } from './run.ts';
import { copySession } from './session-file.ts';

const ORPHAN_GRACE_MS = EXIT_GRACE_MS + 2000;
const ORPHAN_CHECK_MS = 50;
const NO_LOGIN = /^(No models? (selected|available)|No API key|Authentication failed|401\b)|Run .?\/login\b/;
/** A refresh fails with the same first words when the network is down, so its cause decides. */
const REFUSED_REFRESH =
  /^OAuth refresh failed[^]*(invalid_(grant|token|client)|refresh_token_|unauthorized|revoked|\b40[013]\b)/i;

export const piRunner: Runner = {
  capabilities: {
    steer: true,
    images: true,
    shell: true,
    compact: true,
    rewind: true,
    branches: true,
    duplicate: true,
  },
  start: (request) => new PiRun(request),
  sourceOf: ({ file }) => fileSource('pi', file),
  copy: ({ file }, cwd) => copySession(file, cwd),
  async outlast(pid) {
    const orphan = isAlive(pid) && (await findProcesses(['pi-rpc'])).some((found) => found.pid === pid);
    const deadline = Date.now() + ORPHAN_GRACE_MS;
    while (orphan && isAlive(pid) && Date.now() < deadline) await delay(ORPHAN_CHECK_MS);
  },
  isLoginFailure: (error) => NO_LOGIN.test(error) || REFUSED_REFRESH.test(error),
  terminal: {
    // The person may have no `pi` of their own, or an older one.
    program: (dataFolder) => writeLauncher(join(dataFolder, 'bin'), 'pi', appFile('dist', 'pi-entry.js')),
    loginArguments: ['--no-session'],
    loginFiles: (places) => ['auth.json', 'models.json'].map((name) => join(piFolder(places), name)),
  },
};
