// Commands that go on after their turn. While one runs, Copilot withholds its response though the model has finished.
import { setTimeout as delay } from 'node:timers/promises';
import type { PromptResponse } from '@agentclientprotocol/sdk';
import { isAlive, killIfAlive } from '../../../native/os/processes.ts';
import type { Row, Transcript } from '../../api/model/session.ts';
import { commandGroupsSince, killCommandsSince } from '../kit/run/left-commands.ts';
import type { AcpProfile } from './profile.ts';
import type { Turn } from './turn.ts';

/** A turn has to look finished twice, this far apart. */
const CHECK_MS = 400;
/** How long the end of a command may take to wake the model. */
const WAKING_MS = 5000;

export type Response = Promise<Partial<PromptResponse>>;

export class BackgroundCommands {
  /** Of the last turn, which has ended without it. A command's end wakes the model under the same prompt. */
  heldResponse: Response | undefined;
  private readonly startedAt = Date.now();
  /** Tells each hold from the one before, which may have been of the same response. */
  private holds = 0;
  /** Since the last Stop, which ends every command: how many had ended when we last told the model. */
  private told = { since: this.startedAt, ended: 0 };

  constructor(
    private readonly profile: AcpProfile,
    private readonly pickleId: string | undefined,
    private readonly run: { pid(): number | null; transcript(): Transcript | null; tellOfEnd(): void },
  ) {}

  areRunning(): boolean {
    if (this.heldResponse) return true;
    return this.rowsSince(this.startedAt).some((row) => {
      const pid = row.kind === 'action' && this.profile.leftRunning?.exec(row.output ?? '')?.[1];
      return !!pid && isAlive(Number(pid));
    });
  }

  hasWrittenSince(time: number): boolean {
    return this.rowsSince(time).some(({ kind }) => kind !== 'compaction');
  }

  /** The response, or an empty one once only commands are left of a turn that began after `since`. */
  async responseTo(turn: Turn, response: Response, since: number): Response {
    this.heldResponse = undefined;
    const finished = Promise.withResolvers<null>();
    let looks = 0;
    const timer = setInterval(() => {
      looks = this.areAllThatIsLeft(turn, since) ? looks + 1 : 0;
      if (looks > 1) finished.resolve(null);
    }, CHECK_MS);
    const given = await Promise.race([response, finished.promise]).finally(() => clearInterval(timer));
    if (turn.cancelled) this.told = { since: Date.now(), ended: 0 };
    if (!given) this.hold(response);
    return given ?? {};
  }

  hold(response: Response): void {
    this.heldResponse = response;
    const release = (): void => {
      if (this.heldResponse === response) this.heldResponse = undefined;
    };
    response.then(release, () => undefined);
    const hold = ++this.holds;
    this.watch(() => this.holds === hold && this.heldResponse !== undefined).catch(console.error);
  }

  /** Ends the agent with `close`, and then those commands too that can only be known as its children. */
  async endWith(close: () => Promise<void> | undefined): Promise<void> {
    // Ends the watch.
    this.holds++;
    const groups = await this.groups();
    await close();
    for (const group of groups ?? []) killIfAlive(-group, 'SIGKILL');
  }

  /** Only once the agent has gone: it leaves those that it was waiting for. */
  async kill(): Promise<void> {
    const { pickleId, heldSince } = this;
    if (heldSince && pickleId) await killCommandsSince(heldSince, pickleId);
  }

  /** While a response is held: when the first of this process's commands began. */
  private get heldSince(): number | null | undefined {
    if (!this.heldResponse) return undefined;
    return this.rowsSince(this.startedAt).find((row) => this.profile.waitsForCommands?.([row]))?.at;
  }

  private async groups(): Promise<number[] | null> {
    const { heldSince } = this;
    const agentPid = this.run.pid();
    return heldSince && agentPid ? commandGroupsSince(heldSince, agentPid) : null;
  }

  /**
   * No response comes after a slash command. And once a command has ended while another ran, Copilot neither responds
   * nor wakes the model, even when the last has ended. Their processes tell.
   */
  private async watch(isHeld: () => boolean): Promise<void> {
    while (isHeld()) {
      const groups = await this.groups();
      if (!groups) return;
      if (groups.length === 0 || this.endedUnheard(groups.length)) return this.awaitWaking(isHeld);
      // The process table is too slow to read this often.
      do await delay(CHECK_MS, undefined, { ref: false });
      while (isHeld() && groups.every(isAlive));
    }
  }

  private async awaitWaking(isHeld: () => boolean): Promise<void> {
    await delay(WAKING_MS, undefined, { ref: false });
    const groups = await this.groups();
    if (!groups || !isHeld()) return;
    const ended = this.endedUnheard(groups.length);
    if (ended) {
      this.told.ended = ended;
      this.run.tellOfEnd();
    } else if (groups.length === 0) this.heldResponse = undefined;
    else await this.watch(isHeld);
  }

  /** How many have ended, if that is news to the model. By count, so that each command costs one prompt at most. */
  private endedUnheard(running: number): number | undefined {
    const { begun = 0, heard = 0 } = this.profile.countCommands?.(this.rowsSince(this.told.since)) ?? {};
    const ended = begun - running;
    return ended > Math.max(heard, this.told.ended) ? ended : undefined;
  }

  private areAllThatIsLeft(turn: Turn, since: number): boolean {
    if (!this.profile.waitsForCommands?.(this.rowsSince(this.startedAt))) return false;
    if (turn.cancelled || turn.isInToolCall) return turn.cancelled;
    const isOpen = ['open', 'waiting'].includes(this.run.transcript()?.ending ?? 'open');
    return turn.refused || (!isOpen && this.hasWrittenSince(since));
  }

  private rowsSince(time: number): Row[] {
    return (this.run.transcript()?.rows ?? []).filter(({ at }) => (at ?? 0) >= time);
  }
}
