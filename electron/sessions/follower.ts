import { isDeepStrictEqual } from 'node:util';
import type { Agent, Places, SessionReader, SessionSource } from '../agents/agent.ts';
import { sharedPrefix } from '../agents/kit/describe.ts';
import type { Row, Transcript } from '../api/model/session.ts';
import { SerialQueue } from '../base/timing.ts';

export interface Growth {
  transcript: Transcript;
  /** The rows before this one are the same as at the last read. */
  from: number;
}

/** A log that was only touched, or replaced by a copy, is read from its start, and has still not been rewritten. */
function rowsKept(before: readonly Row[], after: readonly Row[]): number {
  const isSameAgain = (): boolean => before.every((row, at) => isDeepStrictEqual(row, after[at]));
  return sharedPrefix(before, after) || (isSameAgain() ? before.length : 0);
}

/** Follows one session as it grows. Each read costs its new bytes. */
export class Follower {
  private readonly reader: SessionReader;
  private readonly reads = new SerialQueue();
  private rows: readonly Row[] = [];
  private keptSinceRead = 0;

  constructor(
    agent: Agent,
    readonly source: SessionSource,
    places: Places,
  ) {
    this.reader = agent.open(source, places);
  }

  /** For a second user, who leaves the first one's `from` as it is. */
  peek(): Promise<Transcript | null> {
    return this.reads.run(() => this.advance());
  }

  read(): Promise<Growth | null> {
    return this.reads.run(async () => {
      const transcript = await this.advance();
      const from = this.keptSinceRead;
      this.keptSinceRead = this.rows.length;
      return transcript && { transcript, from };
    });
  }

  private async advance(): Promise<Transcript | null> {
    const transcript = await this.reader.read();
    const rows = transcript?.rows ?? [];
    this.keptSinceRead = Math.min(this.keptSinceRead, rowsKept(this.rows, rows));
    this.rows = rows;
    return transcript;
  }
}
