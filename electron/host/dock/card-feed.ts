import type { HostEvent } from '../../api/methods/host.ts';
import type { RowPage } from '../../api/model/pickle.ts';
import type { Row } from '../../api/model/session.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { FileWatch } from '../../pickles/transcript/file-watch.ts';
import { sharedPrefix } from '../../agents/kit/describe.ts';

const PAGE_ROWS = 80;

export function pageBefore(rows: readonly Row[], index: number): RowPage {
  const end = Math.min(index, rows.length);
  const from = Math.max(0, end - PAGE_ROWS);
  return { from, rows: rows.slice(from, end) };
}

/** Sends one card its last page of rows, and after that only what differs. */
export class CardFeed {
  private rows: readonly Row[] | undefined;
  private card = '';
  private watch: FileWatch | undefined;

  constructor(
    readonly id: string,
    private readonly send: (event: HostEvent) => void,
  ) {}

  /** A watched log's new lines are read at once, without waiting for the index to take them in. */
  watchLog(pickle: Pickle, until: AbortSignal): void {
    const { file } = pickle.segment;
    if (pickle.record.driven || !file?.endsWith('.jsonl') || until.aborted) return;
    this.watch = new FileWatch(() => pickle.readSoon());
    void this.watch.point(file);
    until.addEventListener('abort', () => this.close());
  }

  close(): void {
    void this.watch?.point(null);
  }

  update(pickle: Pickle): void {
    const rows = pickle.rows();
    const before = this.rows;
    this.rows = rows;
    const from = sharedPrefix(before ?? [], rows);
    // The card may not hold the rows before a change that is far back.
    const reset = !before || Math.max(rows.length, before.length) - from > PAGE_ROWS;
    if (reset) this.send({ type: 'rows', reset, ...pageBefore(rows, rows.length) });
    else if (from < rows.length || from < before.length)
      this.send({ type: 'rows', reset, from, rows: rows.slice(from) });

    const card = pickle.card();
    const json = JSON.stringify(card);
    if (json !== this.card) this.send({ type: 'card', card });
    this.card = json;
  }
}
