// The editor's global database. It also holds sign-in tokens: ask only for exact keys and known prefixes.
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { DatabaseListing, type ListedSession } from '../../kit/files/database-listing.ts';
import {
  bounded,
  type Lost,
  queryDatabase,
  recordIn,
  type Snapshot,
} from '../../kit/files/foreign-database.ts';

const CHAT_PREFIX = 'composerData:';

/** Cursor replaces a row to change it, which gives it a new rowid. None of this loads a value. */
const LIST_SQL = `
  SELECT id, concat_ws(':', position, size, (
      SELECT concat_ws(':', count(*), max(b.rowid)) FROM cursorDiskKV b
      WHERE b.key > 'bubbleId:' || id || ':' AND b.key < 'bubbleId:' || id || ';')) AS stamp
  FROM (SELECT substr(key, ${CHAT_PREFIX.length + 1}) AS id, rowid AS position, octet_length(value) AS size
    FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;')
  WHERE size > 0`;

export interface EditorChat {
  chat: JsonObject;
  header: JsonObject;
  bubbles: (JsonObject | Lost)[];
}

export function valueAt(db: Snapshot, table: 'ItemTable' | 'cursorDiskKV', key: string): JsonObject | Lost {
  return recordIn(db.all(`SELECT ${bounded('value')} AS value FROM ${table} WHERE key = ?`, key)[0]?.value);
}

/** The sidebar's entries by chat id. Since 3.12 they have a table of their own. */
function headersIn(db: Snapshot): Map<unknown, JsonObject> {
  const listed = db.hasTable('ItemTable')
    ? asObject(valueAt(db, 'ItemTable', 'composer.composerHeaders'))
    : {};
  const rows = db.hasTable('composerHeaders') ? db.all('SELECT * FROM composerHeaders') : [];
  const headers = [
    ...asObjects(listed.allComposers),
    ...rows.map(({ value, ...columns }): JsonObject => ({ ...asObject(recordIn(value)), ...columns })),
  ];
  return new Map(headers.map((header) => [header.composerId, header]));
}

const timeOf = (chat: JsonObject): number | undefined =>
  asNumber(chat.lastUpdatedAt) ?? asNumber(chat.createdAt);

interface ListedChat extends ListedSession {
  header: JsonObject;
}

export const listing = new DatabaseListing<ListedChat>((db, earlier) => {
  if (!db.hasTable('cursorDiskKV')) return [];
  const headers = headersIn(db);
  const known = new Map(earlier.map((chat) => [chat.id, chat]));
  return db.all(LIST_SQL).map((row) => {
    const id = String(row.id);
    const header = headers.get(id) ?? {};
    const stamp = `${String(row.stamp)}:${timeOf(header) ?? ''}`;
    const before = known.get(id);
    if (before?.stamp === stamp) return { ...before, header };
    const modifiedAt = timeOf(header) ?? timeOf(asObject(valueAt(db, 'cursorDiskKV', CHAT_PREFIX + id))) ?? 0;
    return { id, stamp, modifiedAt, header };
  });
});

type Bubbles = Map<string, { version: unknown; bubble: JsonObject | Lost }>;

/** Each call loads only the bubbles that changed. */
export function editorChat(file: string, id: string): () => Promise<EditorChat | Lost | null> {
  let known: Bubbles = new Map();
  const load = (db: Snapshot): { chat: JsonObject | Lost; bubbles: Bubbles } | null => {
    const versionOf = (key: string): unknown =>
      db.all(`SELECT rowid || ':' || octet_length(value) AS version FROM cursorDiskKV WHERE key = ?`, key)[0]
        ?.version;
    if (!db.hasTable('cursorDiskKV') || !versionOf(CHAT_PREFIX + id)) return null;
    const chat = valueAt(db, 'cursorDiskKV', CHAT_PREFIX + id);
    const bubbles: Bubbles = new Map();
    // Bubbles that no header lists are left over from edited prompts.
    for (const { bubbleId } of asObjects(asObject(chat).fullConversationHeadersOnly)) {
      const key = `bubbleId:${id}:${asString(bubbleId) ?? ''}`;
      const [version, before] = [versionOf(key), known.get(key)];
      const unchanged = before && before.version === version;
      bubbles.set(key, unchanged ? before : { version, bubble: valueAt(db, 'cursorDiskKV', key) });
    }
    return { chat, bubbles };
  };
  return async () => {
    const loaded = await queryDatabase(file, load);
    if (!loaded) return null;
    const { chat, bubbles } = loaded;
    if (typeof chat === 'string') return chat;
    known = bubbles;
    return {
      chat,
      header: listing.lastListed(file).find((listed) => listed.id === id)?.header ?? {},
      bubbles: bubbles.size
        ? [...bubbles.values()].map(({ bubble }) => bubble)
        : asObjects(chat.conversation),
    };
  };
}
