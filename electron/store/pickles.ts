import { sessionId } from '../agents/kit/describe.ts';
import { resolveId } from '../api/model/ids.ts';
import type { Mode, Model, PickleSummary, Problem } from '../api/model/pickle.ts';
import type { AgentId, Status } from '../api/model/session.ts';
import { PICKY } from '../api/settings/routing.ts';
import type { Database } from './database.ts';

/** The ids of a last row and of the errors after it, which an agent may drop when it goes on. */
export type RowPlace = string[];

/** One session of a Pickle. */
export interface Segment {
  agent: AgentId;
  nativeId: string;
  /** Where the session is, or where the agent will write it. */
  file: string | null;
  /** The file has existed, so its absence is a loss. */
  written: boolean;
  ownsFile: boolean;
  /** For a session that the Pickle came back to: where it ended at that time. */
  after?: RowPlace;
  /** For a session that went on without this Pickle, which therefore never resumes it. */
  until?: RowPlace;
  /** The session is still that of the Pickle that this one was copied from. */
  borrowed?: boolean;
  /** For an earlier session of a Pickle that has moved: its own folder, in which its agent would go on working. */
  ranIn?: string;
  /** What the Pickle was set to when it went on in another agent. */
  leftIn?: Partial<Pick<PickleRecord, 'mode' | 'modeBeneath' | 'model' | 'thinkingLevel'>>;
}

/** Stored as JSON. A field added later must be optional, or come with a migration. */
export interface PickleRecord {
  id: string;
  /** Oldest first, and never empty. */
  segments: Segment[];
  role: 'pickle' | 'main';
  driven: boolean;
  kept: boolean;
  continuedFrom: PickleSummary['continuedFrom'];
  cwd: string;
  /** The folder that its earlier conversation took place in. */
  movedFrom?: string;
  /** When it left that folder. A duplicate in a worktree did so as it was made. */
  movedAt?: number;
  /** By the agent's ids: for each copy in which the conversation went on, the session that it left. */
  copiedFrom?: Record<string, string>;
  /** The person's name for it. */
  title: string | null;
  position: number;
  createdAt: number;
  archived: boolean;
  /** The Pickle whose rewind or `/clear` put it in the archive, until it is restored. A copy is deleted with that one. */
  pastOf?: { id: string; isCopy: boolean } | null;
  unread: boolean;
  dismissed?: boolean;
  group?: string | null;
  notify: boolean;
  report: boolean;
  /** The last ending that was passed on: to Picky for a driven Pickle, to the person for a watched one. */
  reported: string | null;
  resumeAt: number | null;
  /** Its last rewind changed files, and no turn has run since. */
  filesRestored: boolean;
  /** As the agent last reported them. They are chosen again for a session that has no file to remember them. */
  model: Model | null;
  thinkingLevel: string | null;
  thinkingLevels: string[];
  /** The process at work, and the last entry of a turn when it began. Found at start-up, it means that the host died. */
  working: { pid: number; entry: string | null } | null;
  /** The queue item of a command that may have begun, and so must not be delivered again. */
  begun?: string | null;
  /** For an agent that writes no receipts: the last item sent, with the prompt before it, and those found since. */
  sent?: { itemId: string; after: string | null } | null;
  matched?: Record<string, string>;
  /** What the person typed with this turn's refusals and answers, how many rows there were before each, and its form. */
  reasons?: { text: string; after: number; form?: string }[];
  mode?: string | null;
  modeBeneath?: string;
  modes?: Mode[];
  /** The person's answer to whether the agent may load the folder's own settings. */
  trusted?: boolean | null;
  trustedAt?: number;
  /** The queue items that were paused for want of that answer. */
  awaitTrust?: string[];
  /** How a turn ended, where the file cannot say. It holds while `entry` is the last entry of a turn. */
  verdict: { status: Status; entry: string | null } | null;
  problem: Problem | null;
  /** Shown until the file has been read. */
  lastSeen: Pick<PickleSummary, 'title' | 'status' | 'updatedAt' | 'actionCount' | 'preview'> | null;
}

export function currentSegment({ segments }: PickleRecord): Segment {
  return segments.at(-1) as Segment;
}

/** The catalog's id for a session. */
export function sessionIdOf({ agent, nativeId }: Pick<Segment, 'agent' | 'nativeId'>): string {
  return sessionId(agent, nativeId);
}

/** What was spent before a conversation went on in a copy counts for these sessions, not for the copy. */
export function sourcesOfCopies({ segments, copiedFrom = {} }: PickleRecord): string[] {
  const sourceOf = new Map(Object.entries(copiedFrom));
  return segments.flatMap(({ agent, nativeId }) => {
    const sources: string[] = [];
    for (let id = sourceOf.get(nativeId); id; id = sourceOf.get(id)) sources.push(sessionId(agent, id));
    return sources;
  });
}

/** A Pickle goes by its own id, and by either id of each of its sessions, but for those that are its original's. */
export function namesOf({ id, segments }: PickleRecord): string[] {
  return [
    id,
    ...segments.flatMap((segment) => (segment.borrowed ? [] : [segment.nativeId, sessionIdOf(segment)])),
  ];
}

export function findRecord(records: readonly PickleRecord[], wanted: string): PickleRecord | undefined {
  const isWanted = ({ id, role }: PickleRecord): boolean =>
    wanted === PICKY ? role === 'main' : id === wanted;
  return records.find(isWanted) ?? resolveId(wanted, records, namesOf);
}

/** In format 1 a record held its one session. An app of that release may still be writing, so each read converts. */
function withSegments(stored: PickleRecord | (Omit<PickleRecord, 'segments'> & Segment)): PickleRecord {
  if ('segments' in stored) return stored;
  const { agent, nativeId, file, written, ownsFile, ...rest } = stored;
  return { ...rest, segments: [{ agent, nativeId, file, written, ownsFile }] };
}

export function newRecord(
  fields: Pick<PickleRecord, 'id' | 'segments' | 'cwd' | 'position' | 'notify'> & Partial<PickleRecord>,
): PickleRecord {
  return {
    role: 'pickle',
    driven: true,
    kept: false,
    continuedFrom: null,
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
    return rows.map((json) => withSegments(JSON.parse(json) as PickleRecord));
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
