/** Step N takes a vault from `user_version` N to N + 1. A released step never changes. */
export const VAULT_MIGRATIONS: readonly string[] = [
  // Format 1 left the version at 0.
  `
  CREATE TABLE IF NOT EXISTS objects (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;

  CREATE TABLE IF NOT EXISTS snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, at INTEGER NOT NULL
  ) STRICT;

  -- A row holds from snapshot "since" to just before "until", so a snapshot costs only what changed.
  -- The rows with no end are our index of the work tree.
  CREATE TABLE IF NOT EXISTS versions (
    path TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER,
    kind TEXT NOT NULL, mode INTEGER NOT NULL, hash TEXT, stamp INTEGER NOT NULL,
    PRIMARY KEY (path, since)
  ) STRICT, WITHOUT ROWID;

  -- What can be undone, latest last.
  CREATE TABLE IF NOT EXISTS journal (
    position INTEGER PRIMARY KEY, kind TEXT NOT NULL, at INTEGER NOT NULL, steps TEXT NOT NULL
  ) STRICT;
`,
  `
  -- Owners are Pickles' ids, and null in rows of format 1.
  ALTER TABLE snapshots ADD owner TEXT;
  ALTER TABLE journal ADD owner TEXT;

  -- "snapshot" is the latest one at the time. "before" and "after" are entries as JSON.
  CREATE TABLE changes (
    position INTEGER PRIMARY KEY, owner TEXT NOT NULL, snapshot INTEGER NOT NULL,
    path TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL
  ) STRICT;

  CREATE TABLE work_tree (root TEXT PRIMARY KEY) STRICT;
`,
  'ALTER TABLE changes ADD resets INTEGER NOT NULL DEFAULT 0',
];
