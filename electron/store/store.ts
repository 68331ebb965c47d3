import { causeOf, Refusal } from '../api/language.ts';
import { type Database, openDatabase } from './database.ts';
import { DraftTable } from './drafts.ts';
import { NoteTable } from './notes.ts';
import { PickleTable } from './pickles.ts';
import { QueueTable } from './queue.ts';
import { SettingTable } from './settings.ts';
import { UnsentTable } from './unsent.ts';
import { WorktreeTable } from './worktrees.ts';

const LOG_RETRY_MS = 1000;

export class Store {
  readonly pickles: PickleTable;
  readonly queue: QueueTable;
  readonly drafts: DraftTable;
  readonly unsent: UnsentTable;
  readonly notes: NoteTable;
  readonly settings: SettingTable;
  readonly worktrees: WorktreeTable;
  readonly db: Database;
  private logRetry: NodeJS.Timeout | undefined;

  constructor(dataFolder: string) {
    this.db = openDatabase(dataFolder);
    this.pickles = new PickleTable(this.db);
    this.queue = new QueueTable(this.db);
    this.drafts = new DraftTable(this.db);
    this.unsent = new UnsentTable(this.db);
    this.notes = new NoteTable(this.db);
    this.settings = new SettingTable(this.db);
    this.worktrees = new WorktreeTable(this.db);
  }

  /** One transaction that is on the disk when this returns, for what the person is told is stored. */
  writeDurably(write: () => void): void {
    this.db.pragma('synchronous = FULL');
    try {
      this.write(write);
    } finally {
      this.db.pragma('synchronous = NORMAL');
    }
  }

  /** One transaction that outlives a crash of the app. */
  write<Result>(write: () => Result): Result {
    try {
      return this.db.transaction(write).immediate();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Refusal('Nothing could be saved: {{cause}}.', { cause: causeOf(error) });
    }
  }

  /** For bookkeeping that memory also holds and a restart can work out again: a full disk must not stop a turn. */
  writeIfPossible(write: () => void): void {
    try {
      this.write(write);
    } catch (error) {
      console.error(causeOf(error));
    }
  }

  /** Deleted rows stay in free pages and in the log until both are written anew. */
  scrub(): void {
    this.db.exec('VACUUM');
    this.db.pragma('wal_checkpoint(TRUNCATE)');
  }

  /** The log holds earlier versions of pages. Another program's read is not waited for: it is tried again. */
  emptyLog(): void {
    clearTimeout(this.logRetry);
    const lockWait = this.db.pragma('busy_timeout', { simple: true }) as number;
    this.db.pragma('busy_timeout = 0');
    try {
      const isBusy = this.db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 1;
      if (isBusy) this.logRetry = setTimeout(() => this.emptyLog(), LOG_RETRY_MS).unref();
    } catch (error) {
      console.error(causeOf(error));
    } finally {
      this.db.pragma(`busy_timeout = ${lockWait}`);
    }
  }

  close(): void {
    clearTimeout(this.logRetry);
    this.db.close();
  }
}
