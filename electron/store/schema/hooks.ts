export const HOOK_TABLES = `
  -- Permission prompts that no hook has ended. The call is a hash of what names it, or null where nothing does.
  CREATE TABLE permission_prompts (agent TEXT NOT NULL, nativeId TEXT NOT NULL, call TEXT, at INTEGER NOT NULL) STRICT;
  INSERT INTO permission_prompts SELECT agent, nativeId, NULL, at FROM hook_sessions WHERE waiting;
  DROP INDEX hook_sessions_waiting;
  ALTER TABLE hook_sessions DROP COLUMN waiting;
  ALTER TABLE hook_sessions DROP COLUMN at;

  -- 0 until its text has been through every rule, and the values of all the workspace's private files.
  ALTER TABLE commands ADD COLUMN fullyRedacted INTEGER NOT NULL DEFAULT 1;

  -- 0 for a link that was made without the MCP server.
  ALTER TABLE agent_links ADD COLUMN mcp INTEGER NOT NULL DEFAULT 1;
  `;
