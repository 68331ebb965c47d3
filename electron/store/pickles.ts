import type { Model, PickleSummary, Problem } from '../api/model/pickle.ts';
import type { AgentId, Status } from '../api/model/session.ts';
import type { Database } from './database.ts';

/** Stored as JSON. A field added later must be optional, or come with a migration. */
export interface PickleRecord {
  id: string;
  agent: AgentId;
  nativeId: string;
  role: 'pickle' | 'main';
  driven: boolean;
  kept: boolean;
  continuedFrom: PickleSummary['continuedFrom'];
  cwd: string;
  /** Where the session is, or where Pi will write it. */
  file: string | null;
  /** The file has existed, so its absence is a loss. */
  written: boolean;
  ownsFile: boolean;
  /** The person's name for it. */
  title: string | null;
  position: number;
  createdAt: number;
  archived: boolean;
  unread: boolean;
  notify: boolean;
  report: boolean;
  /** The last ending that was passed on: to Picky for a driven Pickle, to the person for a watched one. */
  reported: string | null;
  resumeAt: number | null;
  /** Its last rewind changed files, and no turn has run since. */
  filesRestored: boolean;
  /** As Pi last reported them. They are chosen again for a session that has no file to remember them. */
  model: Model | null;
  thinkingLevel: string | null;
  thinkingLevels: string[];
  /** The Pi at work, and the last entry of a turn when it began. Found at start-up, it means that the host died. */
  working: { pid: number; entry: string | null } | null;
  /** The queue item of a command that may have begun, and so must not be delivered again. */
  begun?: string | null;
  /** How a turn ended, where the file cannot say. It holds while `entry` is the last entry of a turn. */
  verdict: { status: Status; entry: string | null } | null;
  problem: Problem | null;
  /** Shown until the file has been read. */
  lastSeen: Pick<PickleSummary, 'title' | 'status' | 'updatedAt' | 'actionCount' | 'preview'> | null;
}

export function newRecord(
  fields: Pick<PickleRecord, 'id' | 'nativeId' | 'cwd' | 'position' | 'notify'> & Partial<PickleRecord>,
): PickleRecord {
  return {
    agent: 'pi',
    role: 'pickle',
    driven: true,
    kept: false,
    continuedFrom: null,
    file: null,
    written: false,
    ownsFile: true,
    title: null,
    createdAt: Date.now(),
    archived: false,
    unread: false,
    report: false,
    reported: null,
    resumeAt: null,
    filesRestored: false,
    model: null,
    thinkingLevel: null,
    thinkingLevels: [],
    working: null,
    verdict: null,
    problem: null,
    lastSeen: null,
    ...fields,
  };
}

export class PickleTable {
  constructor(private readonly db: Database) {}

  all(): PickleRecord[] {
    const rows = this.db.prepare<[], string>('SELECT record FROM pickles').pluck().all();
    return rows.map((json) => JSON.parse(json) as PickleRecord);
  }

  save(record: PickleRecord): void {
    this.db
      .prepare('INSERT INTO pickles VALUES (?, ?) ON CONFLICT DO UPDATE SET record = excluded.record')
      .run(record.id, JSON.stringify(record));
  }

  delete(id: string): void {
    this.db
      .prepare(
        `DELETE FROM images WHERE id IN (
           SELECT value FROM drafts, json_each(drafts.images) WHERE owner = :id
           UNION SELECT value FROM queue, json_each(queue.images) WHERE pickle = :id)`,
      )
      .run({ id });
    this.db.prepare('DELETE FROM drafts WHERE owner = ?').run(id);
    this.db.prepare('DELETE FROM pickles WHERE id = ?').run(id);
  }
}
