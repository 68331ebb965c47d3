// Sessions' working states, which can still be handed off after the agent deletes its transcript.
import { createHash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { resolveId } from '../api/model/ids.ts';
import { type Capture, parseCapture } from '../handoff/capture.ts';
import type { Database } from '../store/database.ts';

/** How `body` is encoded: 1 is gzipped JSON. The capture has a version of its own. */
const VERSION = 1;
/** Each holds the whole session, so older ones only guard against damage, compaction and rewinds. */
const KEPT_PER_REASON = 5;

export type SnapshotReason = 'compaction' | 'stop';

interface StoredSnapshot {
  version: number;
  checksum: string;
  body: Buffer;
}

function checksumOf(body: Buffer): string {
  return createHash('sha256').update(body).digest('hex');
}

function decode({ version, checksum, body }: StoredSnapshot): Capture | null {
  if (version !== VERSION || checksum !== checksumOf(body)) return null;
  try {
    return parseCapture(gunzipSync(body).toString(), 'snapshot');
  } catch {
    return null;
  }
}

function lastGood(db: Database, sessionId: string): Capture | null {
  const newestFirst = db.prepare<[string], StoredSnapshot>(
    'SELECT version, checksum, body FROM session_snapshots WHERE sessionId = ? ORDER BY id DESC',
  );
  for (const snapshot of newestFirst.iterate(sessionId)) {
    const capture = decode(snapshot);
    if (capture) return capture;
  }
  return null;
}

/** The last good capture of a session, by our id, the agent's, or a unique prefix of either. */
export function latestSnapshot(db: Database, idOrPrefix: string): Capture | null {
  const sessions = db
    .prepare<[], [string, string]>('SELECT DISTINCT sessionId, nativeId FROM session_snapshots')
    .raw()
    .all();
  const [sessionId] = resolveId(idOrPrefix, sessions, (names) => names) ?? [];
  return sessionId === undefined ? null : lastGood(db, sessionId);
}

/** Does nothing when the session stands as it did at its last snapshot. */
export function saveSnapshot(
  db: Database,
  capture: Capture,
  workspace: string,
  reason: SnapshotReason,
): void {
  const { id, nativeId } = capture.session;
  const json = JSON.stringify(capture);
  const last = lastGood(db, id);
  const isSame =
    last &&
    JSON.stringify({ ...parseCapture(json, id), capturedAt: last.capturedAt }) === JSON.stringify(last);
  const body = gzipSync(json);
  db.transaction(() => {
    if (!isSame) {
      db.prepare(
        `INSERT INTO session_snapshots (sessionId, nativeId, workspace, reason, at, version, checksum, body)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      ).run(id, nativeId, workspace, reason, Date.now(), VERSION, checksumOf(body), body);
    } else if (reason === 'compaction') {
      // Later stops must not crowd out the last state that held the whole conversation.
      db.prepare(
        'UPDATE session_snapshots SET reason = ? WHERE id = (SELECT max(id) FROM session_snapshots WHERE sessionId = ?)',
      ).run(reason, id);
    }
    db.prepare(
      `DELETE FROM session_snapshots WHERE id IN (
         SELECT id FROM session_snapshots WHERE sessionId = ? AND reason = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
    ).run(id, reason, KEPT_PER_REASON);
  }).immediate();
}

/** Keeps each session's newest `keep` good snapshots. A damaged one never takes a good one's place. */
export function pruneSnapshots(db: Database, keep: number): { removed: number; kept: number } {
  const good = new Map<string, number>();
  const surplus: number[] = [];
  let kept = 0;
  const newestFirst = db.prepare<[], StoredSnapshot & { id: number; sessionId: string }>(
    'SELECT id, sessionId, version, checksum, body FROM session_snapshots ORDER BY id DESC',
  );
  for (const { id, sessionId, checksum, body } of newestFirst.iterate()) {
    const newer = good.get(sessionId) ?? 0;
    if (newer >= keep || checksum !== checksumOf(body)) surplus.push(id);
    else {
      good.set(sessionId, newer + 1);
      kept++;
    }
  }
  db.prepare('DELETE FROM session_snapshots WHERE id IN (SELECT value FROM json_each(?))').run(
    JSON.stringify(surplus),
  );
  return { removed: surplus.length, kept };
}
