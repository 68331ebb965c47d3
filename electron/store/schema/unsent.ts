export const UNSENT_TABLES = `
  -- Text is one row for its field. Speech is a row for each piece, in order.
  CREATE TABLE unsent (
    field TEXT NOT NULL,
    kind TEXT NOT NULL,
    pickle TEXT REFERENCES pickles ON DELETE CASCADE,
    image TEXT REFERENCES images ON DELETE CASCADE,
    content ANY NOT NULL
  ) STRICT;

  CREATE INDEX unsent_by_field ON unsent (field);
  `;
