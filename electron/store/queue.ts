import type { QueueItem } from '../api/model/pickle.ts';
import type { Database } from './database.ts';

type QueueRow = Omit<QueueItem, 'images' | 'automatic'> & { images: string; automatic: number };

export class QueueTable {
  constructor(private readonly db: Database) {}

  of(pickleId: string): QueueItem[] {
    return this.db
      .prepare<[string], QueueRow>(
        'SELECT id, text, mode, images, paused, automatic FROM queue WHERE pickle = ? ORDER BY position',
      )
      .all(pickleId)
      .map((row) => ({ ...row, images: JSON.parse(row.images) as string[], automatic: row.automatic === 1 }));
  }

  replace(pickleId: string, items: readonly QueueItem[]): void {
    this.db.prepare('DELETE FROM queue WHERE pickle = ?').run(pickleId);
    const insert = this.db.prepare('INSERT INTO queue VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
    items.forEach(({ id, text, mode, images, paused, automatic }, position) => {
      insert.run(id, pickleId, position, text, mode, JSON.stringify(images), paused, Number(automatic));
    });
  }
}
