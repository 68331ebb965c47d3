// Files that their agent rewrites whole, and that can only be read whole.
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { Refusal } from '../../../api/language.ts';

export const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;

export function refuseIfTooLarge(file: string, bytes: number): void {
  if (bytes > MAX_DOCUMENT_BYTES)
    throw new Refusal('{{file}} is over the limit of {{limit}} MiB for one session.', {
      file: basename(file),
      limit: MAX_DOCUMENT_BYTES / 2 ** 20,
    });
}

export async function readWhole(file: string): Promise<string> {
  refuseIfTooLarge(file, (await stat(file)).size);
  return readFile(file, 'utf8');
}

/** A JSON document. One that is caught half-written gives its last good reading. */
export class WholeJson {
  private lastGood: unknown;

  constructor(readonly file: string) {}

  async read(): Promise<unknown> {
    const text = await readWhole(this.file);
    try {
      // `trim` also takes off a byte-order mark.
      this.lastGood = JSON.parse(text.trim());
    } catch {
      if (this.lastGood === undefined)
        throw new Refusal('{{file}} is not valid JSON: it is damaged or still being written.', {
          file: basename(this.file),
        });
    }
    return this.lastGood;
  }

  /** For a file that the session can do without. */
  readIfAny(): Promise<unknown> {
    return this.read().catch(() => undefined);
  }
}
