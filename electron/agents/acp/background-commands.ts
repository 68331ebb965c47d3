// Commands that go on after their turn. While one runs, Copilot withholds its response though the model has finished.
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
  /** When the commands behind the held response were first seen to have ended. */
  private endedAt: number | undefined;

  constructor(
    private readonly profile: AcpProfile,
    private readonly pickleId: string | undefined,
    private readonly transcript: () => Transcript | null,
  ) {}

  async areRunning(agentPid: number | null): Promise<boolean> {
    await this.dropStaleResponse(agentPid);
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
    if (!given) this.hold(response);
    return given ?? {};
  }

  hold(response: Response): void {
    this.heldResponse = response;
    this.endedAt = undefined;
    const release = (): void => {
      if (this.heldResponse === response) this.heldResponse = undefined;
    };
    response.then(release, () => undefined);
  }

  /** Ends the agent with `close`, and then those commands too that can only be known as its children. */
  async endWith(agentPid: number | null, close: () => Promise<void> | undefined): Promise<void> {
    const { heldSince } = this;
    const groups = heldSince && agentPid ? await commandGroupsSince(heldSince, agentPid) : null;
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

  /** None comes after a slash command, and Copilot may miss the end of several commands. Their processes tell. */
  private async dropStaleResponse(agentPid: number | null): Promise<void> {
    const { heldSince } = this;
    if (!heldSince || !agentPid) return;
    const haveEnded = (await commandGroupsSince(heldSince, agentPid))?.length === 0;
    this.endedAt = haveEnded ? (this.endedAt ?? Date.now()) : undefined;
    if (this.endedAt && Date.now() - this.endedAt >= WAKING_MS) this.heldResponse = undefined;
  }

  private areAllThatIsLeft(turn: Turn, since: number): boolean {
    if (!this.profile.waitsForCommands?.(this.rowsSince(this.startedAt))) return false;
    if (turn.cancelled || turn.isInToolCall) return turn.cancelled;
    const isOpen = ['open', 'waiting'].includes(this.transcript()?.ending ?? 'open');
    return turn.refused || (!isOpen && this.hasWrittenSince(since));
  }

  private rowsSince(time: number): Row[] {
    return (this.transcript()?.rows ?? []).filter(({ at }) => (at ?? 0) >= time);
  }
}
