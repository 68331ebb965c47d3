import { dirname, join } from 'node:path';
import { findProcesses, isAlive } from '../../../../native/os/processes.ts';
import { isCopyId } from '../../kit/files/sync-copies.ts';
import { outlast } from '../../kit/run/agent-process.ts';
import type { Runner } from '../../runner.ts';
import { registrationsOf } from '../folders.ts';
import { EXIT_GRACE_MS, PROGRAM } from './process.ts';
import { ClaudeRun } from './run.ts';
import { copySession, sourceOf } from './session-file.ts';

const NO_LOGIN =
  /^(Not logged in|Invalid API key|Failed to authenticate|API Error: 401\b)|Please run \/login/;

export const claudeRunner: Runner = {
  capabilities: {
    steer: true,
    images: true,
    shell: false,
    compact: true,
    rewind: true,
    branches: true,
    duplicate: true,
  },
  start: (request) => new ClaudeRun(request),
  cannotOpen: isCopyId,
  sourceOf,
  copy: (session, cwd, places) => copySession(session, cwd, places),
  copyBranch: (session, last, cwd, places) => copySession(session, cwd, places, last),
  filesOnlyOf: ({ nativeId, file }) => Promise.resolve([join(dirname(file), nativeId, 'subagents'), file]),
  outlast: (pid) => outlast(pid, [PROGRAM], EXIT_GRACE_MS),
  async isOpenElsewhere({ nativeId }, places, ourPid) {
    const others = registrationsOf(nativeId, places).filter(({ pid }) => pid !== ourPid && isAlive(pid));
    // The pid of one that was killed may be another program's by now.
    const running = others.length > 0 ? await findProcesses([PROGRAM]) : [];
    return running.some((found) => others.some(({ pid }) => pid === found.pid));
  },
  isLoginFailure: (error) => NO_LOGIN.test(error),
  sessionIsFile: true,
  takesStandingNote: true,
  holdsTools: true,
  loginCommand: PROGRAM,
};
