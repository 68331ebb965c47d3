import { completed } from '../api/settings/defaults.ts';
import type { Settings } from '../api/settings/settings.ts';
import type { Database } from './database.ts';

export class SettingTable {
  constructor(private readonly db: Database) {}

  all(): Settings {
    const rows = this.db.prepare<[], [string, string]>('SELECT name, value FROM settings').raw().all();
    return completed(Object.fromEntries(rows.map(([name, json]) => [name, JSON.parse(json) as unknown])));
  }

  update(patch: Partial<Settings>): void {
    const save = this.db.prepare('REPLACE INTO settings VALUES (?, ?)');
    for (const [name, value] of Object.entries(patch)) save.run(name, JSON.stringify(value));
  }
}
