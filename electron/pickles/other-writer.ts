// Programs other than our current Pi that may still be writing to a session file.
import { setTimeout as delay } from 'node:timers/promises';
import { findProcesses, isAlive } from '../../native/os/processes.ts';
import type { Places } from '../agents/agent.ts';
import { pi } from '../agents/pi/index.ts';
import type { PiLog } from '../agents/pi/read/log.ts';
import { ProcessProbe } from '../sessions/status/process-probe.ts';
import type { PickleRecord } from '../store/pickles.ts';
import { EXIT_GRACE_MS } from '../agents/pi/run/bridge.ts';

const ORPHAN_GRACE_MS = EXIT_GRACE_MS + 2000;
const ORPHAN_CHECK_MS = 50;

/** A Pi in a terminal, in the middle of a turn. */
export class OtherWriter {
  private probe: ProcessProbe | undefined;

  async isAtWork({ nativeId, file, cwd }: PickleRecord, log: PiLog, places: Places): Promise<boolean> {
    this.probe ??= new ProcessProbe(pi, places);
    const writtenAt = log.entries.get(log.branch.turnEntry ?? '')?.at ?? 0;
    const session = {
      nativeId,
      file: file ?? '',
      cwd,
      ending: log.branch.ending,
      writtenAt,
    };
    return (await this.probe.status(session)) === 'running';
  }

  forget(): void {
    this.probe = undefined;
  }
}

/** The Pi of a host that died writes its last entries as it leaves. Nothing may be concluded before then. */
export async function outlast(pid: number): Promise<void> {
  // The number may belong to something else by now.
  const orphan = isAlive(pid) && (await findProcesses(['pi-rpc'])).some((found) => found.pid === pid);
  const deadline = Date.now() + ORPHAN_GRACE_MS;
  while (orphan && isAlive(pid) && Date.now() < deadline) await delay(ORPHAN_CHECK_MS);
}
