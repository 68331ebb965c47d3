// Words are indexed as they were written and stemmed only in a query, so that a phrase stays exact and a
// half-typed word still begins the word that was meant.
import Database from 'better-sqlite3';

let porter: Database.Database | undefined;

/** By SQLite's Porter stemmer, which only an FTS5 table can call. */
function stemsOf(words: readonly string[]): string[] {
  porter ??= new Database(':memory:').exec(
    `CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0, tokenize='porter ascii');
     CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)`,
  );
  porter.exec('BEGIN');
  try {
    porter.prepare('INSERT INTO words (rowid, text) VALUES (1, ?)').run(words.join(' '));
    return porter.prepare<[], string>('SELECT term FROM stems ORDER BY offset').pluck().all();
  } finally {
    porter.exec('ROLLBACK');
  }
}

/** `word`, and the known words that have its stem. */
export function formsOf(word: string, knownWords: (beginning: string) => string[]): string[] {
  if (!/^[a-z]{3,}$/.test(word)) return [word];
  const [stem = word] = stemsOf([word]);
  // Only a stem's last letter can be missing from its forms, as in "hoping" and "retry".
  const candidates = knownWords(stem.replace(/(?<=..)[ei]$/, '')).filter((one) => /^[a-z]+$/.test(one));
  const stems = stemsOf(candidates);
  return [...new Set([word, ...candidates.filter((_, at) => stems[at] === stem)])];
}
