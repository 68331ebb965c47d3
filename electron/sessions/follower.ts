import type { Agent, Places, SessionReader, SessionSource } from '../agents/agent.ts';
import { sharedPrefix } from '../agents/kit/describe.ts';
import type { Transcript } from '../api/model/session.ts';

export interface Growth {
  transcript: Transcript;
  /** The rows before this one are the same as at the last read. */
  from: number;
}

/** Follows one session as it grows. Each read costs its new bytes; reads must not overlap. */
export class Follower {
  private readonly reader: SessionReader;
  private last: Transcript | null = null;

  constructor(
    agent: Agent,
    readonly source: SessionSource,
    places: Places,
  ) {
    this.reader = agent.open(source, places);
  }

  async read(): Promise<Growth | null> {
    const before = this.last?.rows ?? [];
    const transcript = (this.last = await this.reader.read());
    return transcript && { transcript, from: sharedPrefix(before, transcript.rows) };
  }
}
