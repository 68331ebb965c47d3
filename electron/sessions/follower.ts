import type { Agent, Places, SessionReader, SessionSource } from '../agents/agent.ts';
import { sharedPrefix } from '../agents/kit/describe.ts';
import type { Transcript } from '../api/model/session.ts';
import { SerialQueue } from '../base/timing.ts';

export interface Growth {
  transcript: Transcript;
  /** The rows before this one are the same as at the last read. */
  from: number;
}

/** Follows one session as it grows. Each read costs its new bytes. */
export class Follower {
  private readonly reader: SessionReader;
  private readonly reads = new SerialQueue();
  private last: Transcript | null = null;

  constructor(
    agent: Agent,
    readonly source: SessionSource,
    places: Places,
  ) {
    this.reader = agent.open(source, places);
  }

  /** For a second user, who leaves the first one's `from` as it is. */
  peek(): Promise<Transcript | null> {
    return this.reads.run(() => this.reader.read());
  }

  /** Such calls must not overlap. */
  async read(): Promise<Growth | null> {
    const before = this.last?.rows ?? [];
    const transcript = (this.last = await this.peek());
    return transcript && { transcript, from: sharedPrefix(before, transcript.rows) };
  }
}
