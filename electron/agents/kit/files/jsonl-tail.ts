import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type JsonObject, parseObject } from '../../../base/json.ts';
import { LineSplitter, MAX_RECORD_BYTES } from '../../../base/line-splitter.ts';
import { withBriefOutputs } from '../rows.ts';

/** Small enough that parsing one slice never holds up a frame. */
const SLICE_BYTES = 2 * 1024 * 1024;
const SEAM_BYTES = 256;
/** Tool output is kept in full for this much of a file's end, and only in brief before it. */
export const FULL_OUTPUT_BYTES = 32 * 1024 * 1024;

/** Shared, because a buffer for each file of a history keeps the garbage collector busy. Nothing keeps a slice of it. */
let buffer: Buffer | undefined;

/** Folds a log's records into whatever its reader keeps. */
export interface RecordSink {
  add(record: JsonObject): void;
  /** A record was passed over at this point. */
  skip(reason: 'damaged' | 'oversized'): void;
}

/** An object that opens where no value belongs. Inside a string, its quote would be escaped. */
const RECORD_START = /(?=\{"[\w$])(?<![:,[]\s?)/;

/** A writer that was cut off, or two that raced, leave several records on one line. */
export function addLine(sink: RecordSink, text: string): void {
  const whole = parseObject(text);
  if (whole) {
    sink.add(whole);
    return;
  }
  for (const piece of text.split(RECORD_START)) {
    const record = parseObject(piece);
    if (record) sink.add(record);
    else if (piece.trim()) sink.skip('damaged');
  }
}

/** Follows a JSON Lines file. Each read costs the new bytes; a rewritten file starts a fresh sink. */
export class JsonlTail<Sink extends RecordSink> {
  private sink!: Sink;
  private splitter!: LineSplitter;
  private offset = 0;
  private inode = 0;
  private modifiedAt = 0;
  /** The last bytes read. If the file no longer holds them there, it was rewritten. */
  private seam: Buffer = Buffer.alloc(0);

  constructor(
    readonly file: string,
    private readonly createSink: () => Sink,
    private readonly maxRecordBytes: number = MAX_RECORD_BYTES,
  ) {
    this.restart();
  }

  async read(): Promise<Sink> {
    const descriptor = openSync(this.file, 'r');
    try {
      const { size, ino, mtimeMs } = fstatSync(descriptor);
      const editedInPlace = size === this.offset && mtimeMs !== this.modifiedAt;
      if (this.offset > 0 && (ino !== this.inode || editedInPlace || !this.seamHolds(descriptor)))
        this.restart();
      this.inode = ino;
      this.modifiedAt = mtimeMs;
      if (size > this.offset) await this.readTo(descriptor, size);
      return this.sink;
    } finally {
      closeSync(descriptor);
    }
  }

  private restart(): void {
    this.sink = this.createSink();
    this.offset = 0;
    this.seam = Buffer.alloc(0);
    this.splitter = new LineSplitter(
      { line: (text) => addLine(this.sink, text), oversized: () => this.sink.skip('oversized') },
      this.maxRecordBytes,
    );
  }

  private seamHolds(descriptor: number): boolean {
    const found = Buffer.alloc(this.seam.length);
    const bytesRead = readSync(descriptor, found, 0, found.length, this.offset - found.length);
    return bytesRead === found.length && found.equals(this.seam);
  }

  /** Reads on this thread, since handing each read to another costs more than it does. */
  private async readTo(descriptor: number, size: number): Promise<void> {
    buffer ??= Buffer.allocUnsafe(SLICE_BYTES);
    while (this.offset < size) {
      await nextTurn();
      const bytesRead = readSync(
        descriptor,
        buffer,
        0,
        Math.min(buffer.length, size - this.offset),
        this.offset,
      );
      if (bytesRead === 0) break;
      const slice = buffer.subarray(0, bytesRead);
      this.offset += bytesRead;
      this.seam = Buffer.concat([this.seam, slice.subarray(-SEAM_BYTES)]).subarray(-SEAM_BYTES);
      if (size - this.offset > FULL_OUTPUT_BYTES) withBriefOutputs(() => this.splitter.push(slice));
      else this.splitter.push(slice);
    }
    // Editors drop the final line feed. A last line that parses is whole; any other is still being written.
    const last = this.splitter.unfinished();
    if (!parseObject(last) && !parseObject(last.split(RECORD_START).at(-1) ?? '')) return;
    this.splitter.dropUnfinished();
    addLine(this.sink, last);
  }
}
