export const WORKTREE_TABLES = `
  -- Not tied to pickles: a worktree outlives the Pickle that it was made for.
  CREATE TABLE worktrees (path TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

  CREATE TABLE set_up_commands (project TEXT PRIMARY KEY, command TEXT NOT NULL) STRICT;
  `;
