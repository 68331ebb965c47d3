// Times are epoch milliseconds. Titles and details are stored as typed; evidence and notes are redacted first.
export const TASK_TABLES = `
  CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    workspace TEXT NOT NULL,
    workflow TEXT NOT NULL,
    -- Hashes, taken before redaction: of what makes it the same task, and of all that was asked.
    key TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    title TEXT NOT NULL,
    detail TEXT NOT NULL,
    -- A JSON array of paths, relative to the workspace.
    files TEXT NOT NULL,
    -- HEAD when it was queued.
    baseCommit TEXT,
    status TEXT NOT NULL DEFAULT 'pending',
    -- The evidence that it is done, or why it failed or was released.
    note TEXT NOT NULL DEFAULT '',
    agent TEXT,
    lease TEXT,
    leaseEndsAt INTEGER,
    -- The id of its last change in task_events.
    revision INTEGER NOT NULL DEFAULT 0,
    updatedAt INTEGER NOT NULL DEFAULT 0,
    UNIQUE (workspace, workflow, key)
  ) STRICT;
  CREATE INDEX tasks_by_revision ON tasks (workspace, revision);
  CREATE INDEX tasks_by_status ON tasks (workspace, status, id);

  CREATE TABLE task_events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    action TEXT NOT NULL,
    note TEXT NOT NULL,
    agent TEXT,
    -- The agent's own id for its session where we know it, or else one for the MCP connection.
    session TEXT,
    at INTEGER NOT NULL
  ) STRICT;
  CREATE INDEX task_events_by_task ON task_events (task);
  CREATE INDEX task_events_by_session ON task_events (session);

  CREATE TABLE task_agents (
    workspace TEXT NOT NULL,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    seenAt INTEGER NOT NULL,
    PRIMARY KEY (workspace, name)
  ) STRICT;
  `;
