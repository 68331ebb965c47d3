// Only a `file:` URI can open a database without touching its side files. better-sqlite3 takes the
// switch for URIs from the real environment, once, when the process opens its first database. So the
// main thread must import this before then: a worker's `process.env` is only a copy.
process.env.SQLITE_USE_URI = '1';
