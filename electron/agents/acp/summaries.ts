// The summary of a compaction in mid-turn, which some agents stream like any reply.
import type { Transcript } from '../../api/model/session.ts';
import type { RunEvent } from '../runner.ts';

export class Summaries {
  /** By the id that chunks came with: the summary that they belong to, if any. */
  private readonly known = new Map<string, string | undefined>();
  private open: string | undefined;

  constructor(
    private readonly summaryOf: (streamId: string) => string | undefined,
    private readonly emit: (event: RunEvent) => void,
  ) {}

  /** False for a chunk of a reply. */
  take(streamId: string): boolean {
    if (!this.known.has(streamId)) {
      const summary = this.summaryOf(streamId);
      if (summary !== undefined && this.open === undefined) this.emit({ type: 'compaction_started' });
      if (summary === undefined) this.end(true);
      this.known.set(streamId, summary);
      this.open = summary;
    }
    return this.known.get(streamId) !== undefined;
  }

  endIfStored({ rows }: Transcript): void {
    if (this.open && rows.findLast(({ kind }) => kind === 'compaction')?.id === this.open) this.end(true);
  }

  end(compacted: boolean): void {
    if (this.open === undefined) return;
    this.open = undefined;
    this.emit({ type: 'compaction_ended', compacted });
  }
}
