import { parseComposer } from '../../../api/model/draft.ts';
import { fileSource } from '../../kit/files/discovery.ts';
import { isCopyId } from '../../kit/files/sync-copies.ts';
import { outlast } from '../../kit/run/agent-process.ts';
import type { Runner } from '../../runner.ts';
import { currentRollout } from '../read/files.ts';
import { copyBranch, earlierBranches } from './branches.ts';
import { filesOnlyOf } from './own-files.ts';
import { CodexRun, NO_LOGIN } from './run.ts';
import { EXIT_GRACE_MS } from './server.ts';
import { joinTerminal } from './terminal.ts';
import { forkThread, nameThread } from './thread.ts';
import { hasWriter } from './writer-lock.ts';

const REFUSED_LOGIN = /\b401 Unauthorized|access token could not be refreshed|sign in again/i;

export const codexRunner: Runner = {
  capabilities: {
    steer: true,
    images: true,
    shell: true,
    compact: true,
    rewind: true,
    branches: true,
    duplicate: true,
  },
  start: (request) => new CodexRun(request),
  cannotOpen: isCopyId,
  sourceOf: (session, places) => fileSource('codex', currentRollout(session, places)),
  copy: forkThread,
  earlierBranches,
  copyBranch,
  nameForTerminal: nameThread,
  filesOnlyOf,
  joinTerminal,
  outlast: (pid) => outlast(pid, ['codex'], EXIT_GRACE_MS),
  // A shell command takes no id of ours.
  delivered(rows, typed) {
    const sent = parseComposer(typed);
    if (sent.kind !== 'shell') return undefined;
    const command = sent.command.trim();
    return rows.find((row) => row.kind === 'action' && row.byPerson && row.command?.trim() === command)?.id;
  },
  // A run of ours has the lock itself.
  isOpenElsewhere: ({ nativeId }, places, ourPid) =>
    Promise.resolve(ourPid === null && hasWriter(nativeId, places)),
  locksSession: true,
  isLoginFailure: (error) => error === NO_LOGIN || REFUSED_LOGIN.test(error),
  commandsRunFree: true,
  sessionIsFile: true,
  takesStandingNote: true,
  loginCommand: 'codex login',
};
