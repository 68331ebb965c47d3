import type { ForkSessionResponse } from '@agentclientprotocol/sdk/unstable';
import { outlast } from '../kit/run/agent-process.ts';
import { answerInTime } from '../kit/run/refusals.ts';
import type { Places } from '../places.ts';
import type { Runner } from '../runner.ts';
import { EXIT_GRACE_MS } from './connection.ts';
import { Launch, notUnderstood } from './launch.ts';
import { delivered } from './messages.ts';
import type { AcpProfile } from './profile.ts';
import { AcpRun } from './run.ts';

const NO_LOGIN =
  /^(Authentication (required|failed)|401\b|Unauthorized)|\b(invalid|incorrect|missing) (x-)?api.key|API key (is missing|not valid)/i;

/** In a process of its own: the session's run may be in a turn, or not there at all. */
async function fork(
  profile: AcpProfile,
  sessionId: string,
  cwd: string,
  places: Places,
): ReturnType<Runner['copy']> {
  const ignore = (): void => undefined;
  const server = await profile.server?.(cwd, places, ignore);
  const launch = new Launch(profile, { cwd, places, server }, { update: ignore, permission: ignore });
  try {
    const { connection } = await launch.start();
    const { sessionId: nativeId } = await answerInTime(
      connection.request<ForkSessionResponse>('session/fork', { sessionId, cwd, mcpServers: [] }),
    );
    const file = nativeId && profile.fileOf(nativeId, places);
    if (!nativeId || !file) throw notUnderstood(profile);
    return { nativeId, file };
  } finally {
    await launch.close();
  }
}

export function acpRunner(profile: AcpProfile): Runner {
  const { sourceOf, sessionIsFile, journalOf, isOpenElsewhere, loginCommand } = profile;
  return {
    capabilities: {
      // A prompt that an agent holds during a turn could be neither edited nor taken back.
      steer: false,
      images: true,
      shell: false,
      compact: profile.compaction !== undefined,
      rewind: profile.server !== undefined,
      branches: false,
      duplicate: profile.forks ?? false,
    },
    start: (request) => new AcpRun(profile, request),
    copy: ({ nativeId }, cwd, places) => fork(profile, nativeId, cwd, places),
    outlast: (pid) => outlast(pid, profile.programs, EXIT_GRACE_MS),
    isLoginFailure: (error) => NO_LOGIN.test(error),
    takesStandingNote: false,
    ...{ delivered, sourceOf, sessionIsFile, journalOf, isOpenElsewhere, loginCommand },
  };
}
