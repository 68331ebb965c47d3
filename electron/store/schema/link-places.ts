export const LINK_PLACE_TABLES = `
  -- The agent's own variables that were set when a link was made, as a JSON object. They move its settings.
  CREATE TABLE link_places (
    agent TEXT NOT NULL,
    project TEXT NOT NULL,
    variables TEXT NOT NULL,
    PRIMARY KEY (agent, project, variables)
  ) STRICT;
  `;
