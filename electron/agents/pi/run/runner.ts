import { join } from 'node:path';
import { appFile } from '../../../../native/app-files.ts';
import { writeLauncher } from '../../../../native/os/launcher.ts';
import { fileSource } from '../../kit/files/discovery.ts';
import { outlast } from '../../kit/run/agent-process.ts';
import type { Runner } from '../../runner.ts';
import { piFolder } from '../folder.ts';
import { EXIT_GRACE_MS } from './bridge.ts';
import { PiRun } from './run.ts';
import { copySession } from './session-file.ts';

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
  copy: copySession,
  outlast: (pid) => outlast(pid, ['pi-rpc'], EXIT_GRACE_MS),
  isLoginFailure: (error) => NO_LOGIN.test(error) || REFUSED_REFRESH.test(error),
  sessionIsFile: true,
  takesStandingNote: true,
  holdsTools: true,
  loginCommand: 'pi',
  bundled: {
    // The person may have no `pi` of their own, or an older one.
    program: (dataFolder) => writeLauncher(join(dataFolder, 'bin'), 'pi', appFile('dist', 'pi-entry.js')),
    loginArguments: ['--no-session'],
    loginFiles: (places) => ['auth.json', 'models.json'].map((name) => join(piFolder(places), name)),
  },
};
