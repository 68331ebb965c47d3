import { findMarked } from '../../../../native/os/processes.ts';
import { PICKLE_VARIABLE } from '../../runner.ts';

/** A process's start time is coarse, and an agent may announce a command just after starting it. */
const START_SLACK_MS = 1500;

/** Only once the Pickle's agent has gone. What it started before `begunAt` stays. */
export async function killCommandsSince(begunAt: number, pickleId: string): Promise<void> {
  for (const { pid, startedAt } of await findMarked(`${PICKLE_VARIABLE}=${pickleId}`)) {
    try {
      if (startedAt >= begunAt - START_SLACK_MS) process.kill(pid, 'SIGKILL');
    } catch {
      // It has just ended.
    }
  }
}
