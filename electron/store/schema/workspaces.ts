export const WORKSPACE_TABLES = `
  -- Which folder was last seen at each path, by its inode and its time of birth, so that it is known after a move.
  CREATE TABLE workspaces (path TEXT PRIMARY KEY, identity TEXT NOT NULL) STRICT;

  -- The paths of a workspace's .env files, as its last session's start found them, as a JSON array.
  CREATE TABLE env_files (workspace TEXT PRIMARY KEY, paths TEXT NOT NULL) STRICT;
  `;
