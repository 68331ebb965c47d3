const LINE_FEED = 0x0a;

/** Real records, base64 images included, stay far below this. */
export const MAX_RECORD_BYTES = 64 * 1024 * 1024;

export interface LineSink {
  line(text: string): void;
  /** Stands in for a line over the limit, which is never held in memory. */
  oversized(): void;
}

/** Splits bytes on LF alone: records may hold a raw U+2028, and a chunk may end inside a character. */
export class LineSplitter {
  private held: Buffer[] = [];
  private heldBytes = 0;

  constructor(
    private readonly sink: LineSink,
    private readonly maxBytes: number = MAX_RECORD_BYTES,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      const { held, heldBytes } = this;
      if (heldBytes) this.dropUnfinished();
      if (heldBytes + end - start > this.maxBytes) this.sink.oversized();
      else if (heldBytes) this.sink.line(Buffer.concat([...held, chunk.subarray(start, end)]).toString());
      else this.sink.line(chunk.toString('utf8', start, end));
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.heldBytes += chunk.length - start;
    if (this.heldBytes > this.maxBytes) this.held = [];
    else this.held.push(Buffer.from(chunk.subarray(start)));
  }

  /** The text after the last LF. */
  unfinished(): string {
    return Buffer.concat(this.held).toString();
  }

  dropUnfinished(): void {
    this.held = [];
    this.heldBytes = 0;
  }
}
