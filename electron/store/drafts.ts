import { randomUUID } from 'node:crypto';
import { EMPTY_DRAFT } from '../api/model/draft.ts';
import { Refusal } from '../api/language.ts';
import type { DraftContent } from '../api/model/pickle.ts';
import type { Image } from '../api/model/session.ts';
import type { Database } from './database.ts';

/** Unsent text, and the images that drafts and queued messages refer to. */
export class DraftTable {
  constructor(private readonly db: Database) {}

  of(owner: string): DraftContent {
    const row = this.db
      .prepare<[string], { text: string; images: string }>('SELECT text, images FROM drafts WHERE owner = ?')
      .get(owner);
    return row ? { text: row.text, images: JSON.parse(row.images) as string[] } : EMPTY_DRAFT;
  }

  save(owner: string, { text, images }: DraftContent): void {
    this.db.prepare('REPLACE INTO drafts VALUES (?, ?, ?)').run(owner, text, JSON.stringify(images));
  }

  addImage({ mimeType, data }: Image): string {
    const id = randomUUID();
    this.db.prepare('INSERT INTO images VALUES (?, ?, ?)').run(id, mimeType, Buffer.from(data, 'base64'));
    return id;
  }

  image(id: string): Image {
    const row = this.db
      .prepare<[string], { mimeType: string; bytes: Buffer }>(
        'SELECT mimeType, bytes FROM images WHERE id = ?',
      )
      .get(id);
    if (!row) throw new Refusal('An attached image is no longer stored. Attach it again.');
    return { mimeType: row.mimeType, data: row.bytes.toString('base64') };
  }

  /** Only safe while no composer is open: one may hold an image that it has not saved yet. */
  dropUnusedImages(): void {
    this.db.exec(`DELETE FROM images WHERE id NOT IN (
      SELECT value FROM drafts, json_each(drafts.images) UNION SELECT value FROM queue, json_each(queue.images))`);
  }
}
