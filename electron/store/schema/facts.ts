export const FACT_TABLES = `
  -- What the person has pinned, by the catalog's id for the session.
  CREATE TABLE facts (session TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (session, text)) STRICT;
  `;
