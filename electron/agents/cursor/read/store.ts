// The CLI's database for one chat: blobs by their hash, under a root that lists the messages.
import { asString, type JsonObject, parseObject } from '../../../base/json.ts';
import {
  bounded,
  type Lost,
  queryDatabase,
  recordIn,
  type Snapshot,
} from '../../kit/files/foreign-database.ts';
import { MessageLog } from './messages.ts';
import { bytesFields } from './protobuf.ts';

const MESSAGES_FIELD = 1;
/** In the root: the messages that each compaction took out of the list. */
const ARCHIVES_FIELD = 13;

export interface StoredChat {
  /** Also holds an encryption key: pick fields from it, and never pass it on. */
  meta: JsonObject;
  log: MessageLog;
}

type Records = Map<string, JsonObject | Lost>;

function load(db: Snapshot, known: Records): { meta: JsonObject; order: string[]; records: Records } {
  const [row] = db.hasTable('meta') ? db.all(`SELECT value FROM meta WHERE key = '0'`) : [];
  const meta = parseObject(Buffer.from(asString(row?.value) ?? '', 'hex').toString()) ?? {};
  const blob = (id: string): unknown =>
    db.all(`SELECT ${bounded('data')} AS data FROM blobs WHERE id = ?`, id)[0]?.data;
  const linksIn = (id: string | undefined, field: number): string[] => {
    const data = id && blob(id);
    return Buffer.isBuffer(data) ? bytesFields(data, field).map((link) => link.toString('hex')) : [];
  };
  const root = asString(meta.latestRootBlobId);
  const order = [...linksIn(root, ARCHIVES_FIELD), root].flatMap((id) => linksIn(id, MESSAGES_FIELD));
  const records: Records = new Map();
  for (const id of order) {
    const record = known.get(id);
    records.set(id, record && record !== 'damaged' ? record : recordIn(blob(id)));
  }
  return { meta, order, records };
}

/** Each call loads only the blobs that are new. */
export function storedChat(
  file: string,
  isSubagent: (meta: JsonObject) => boolean,
): () => Promise<StoredChat> {
  let known: Records = new Map();
  return async () => {
    const { meta, order, records } = await queryDatabase(file, (db) => load(db, known));
    known = records;
    const log = new MessageLog(isSubagent(meta), true);
    for (const id of order) {
      const record = records.get(id) ?? 'damaged';
      if (typeof record === 'string') log.skip(record);
      else log.add(record);
    }
    return { meta, log };
  };
}
