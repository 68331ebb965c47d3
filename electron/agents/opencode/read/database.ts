// Sessions in OpenCode's SQLite database. It also holds credentials: name every table that is read.
import { asNumber, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { DatabaseListing, type ListedSession } from '../../kit/files/database-listing.ts';
import {
  bounded,
  queryDatabase,
  queryPatiently,
  recordIn,
  type Snapshot,
} from '../../kit/files/foreign-database.ts';
import { type Message, readMessage } from './message.ts';
import type { MessageCache, StoredSession } from './session.ts';

/** Parts are written without touching their message or session. The sizes come from row headers. */
const MESSAGE_VERSION = `concat_ws(':', m.time_updated, octet_length(m.data), (
  SELECT concat_ws(':', count(*), total(p.time_updated), total(octet_length(p.data)))
  FROM part p WHERE p.message_id = m.id))`;

/** Where no event counter shows a change, the last few messages do: prompts can queue behind a reply. */
const listSql = (eventCount: string): string => `
  SELECT s.id,
    concat_ws('/', s.time_updated, s.title, octet_length(s.revert), ${eventCount},
      (SELECT count(*) FROM message WHERE session_id = s.id),
      (SELECT group_concat(version) FROM (
        SELECT ${MESSAGE_VERSION} AS version FROM message m
        WHERE m.session_id = s.id ORDER BY m.time_created DESC, m.id DESC LIMIT 4))) AS stamp,
    max(s.time_updated, coalesce((
      SELECT max(m.time_updated, coalesce((SELECT max(time_updated) FROM part WHERE message_id = m.id), 0))
      FROM message m WHERE m.session_id = s.id ORDER BY m.time_created DESC, m.id DESC LIMIT 1), 0)) AS modifiedAt
  FROM session s`;

export const listing = new DatabaseListing((db): ListedSession[] => {
  if (!db.hasTable('session')) return [];
  const counted = db.hasTable('event_sequence');
  return db
    .all(listSql(counted ? '(SELECT seq FROM event_sequence WHERE aggregate_id = s.id)' : 'NULL'))
    .flatMap(({ id, stamp, modifiedAt }) =>
      typeof id === 'string' && id
        ? { id, stamp: asString(stamp) ?? '', modifiedAt: asNumber(modifiedAt) ?? 0 }
        : [],
    );
});

/** The first column of each row. A database that is missing or broken has none, and so hides no other. */
function textsIn(file: string, sql: string, ...values: string[]): string[] {
  try {
    const rows = queryPatiently(file, (db) => db.all(sql, ...values));
    return rows.flatMap((row) => asString(Object.values(row)[0]) ?? []);
  } catch {
    return [];
  }
}

export function holdsSession(file: string, id: string): boolean {
  return textsIn(file, 'SELECT id FROM session WHERE id = ?', id).length > 0;
}

/** The message that has this id or this part, if it sums up a compaction. It is stored before it streams. */
export function summaryOf(id: string, file: string): string | undefined {
  const sql = `SELECT id FROM message
    WHERE id IN (?, (SELECT message_id FROM part WHERE id = ?)) AND data ->> 'summary' = 1`;
  return textsIn(file, sql, id, id)[0];
}

/** Of the sessions that hold a message. */
export function foldersUsed(file: string): string[] {
  const sql =
    'SELECT DISTINCT directory FROM session s WHERE EXISTS (SELECT 1 FROM message WHERE session_id = s.id)';
  return textsIn(file, sql);
}

function infoOf(row: JsonObject): JsonObject {
  return {
    parentID: row.parent_id,
    directory: row.directory,
    title: row.title,
    time: { created: row.time_created },
    revert: recordIn(row.revert),
    metadata: recordIn(row.metadata),
    permission: parseObject(`{"rules":${asString(row.permission) ?? 'null'}}`)?.rules,
  };
}

function loadMessage(db: Snapshot, id: string): Message {
  const [row] = db.all(`SELECT ${bounded('data')} AS data FROM message WHERE id = ?`, id);
  const parts = db
    .all(`SELECT id, ${bounded('data')} AS data FROM part WHERE message_id = ? ORDER BY id`, id)
    .map((part) => ({ id: String(part.id), record: recordIn(part.data) }));
  return readMessage(id, recordIn(row?.data), parts);
}

/** Each call loads only the messages that changed. */
export function databaseSession(file: string, id: string): () => Promise<StoredSession | null> {
  let cache: MessageCache = new Map();
  const load = (db: Snapshot): (Omit<StoredSession, 'messages'> & { cache: MessageCache }) | null => {
    const [session] = db.all('SELECT * FROM session WHERE id = ?', id);
    if (!session) return null;
    const versions = db.all(
      `SELECT m.id, ${MESSAGE_VERSION} AS version FROM message m
       WHERE m.session_id = ? ORDER BY m.time_created, m.id`,
      id,
    );
    const entries = versions.map((row) => {
      const [messageId, version] = [String(row.id), String(row.version)];
      const known = cache.get(messageId);
      const message = known?.version === version ? known.message : loadMessage(db, messageId);
      return [messageId, { version, message }] as const;
    });
    const todos = db.hasTable('todo')
      ? db.all('SELECT content, status FROM todo WHERE session_id = ? ORDER BY position', id)
      : [];
    return { id, info: infoOf(session), todos, cache: new Map(entries) };
  };
  return async () => {
    const session = await queryDatabase(file, load);
    if (!session) return null;
    cache = session.cache;
    return { ...session, messages: [...cache.values()].map(({ message }) => message) };
  };
}
