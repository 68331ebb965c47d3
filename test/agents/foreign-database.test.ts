import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { DatabaseListing } from '../../electron/agents/kit/files/database-listing.ts';
import { queryDatabase, queryOnce, type Snapshot } from '../../electron/agents/kit/files/foreign-database.ts';
import { agentHome } from '../support/agent-home.ts';

// The owner is another process, as in life: SQLite shares locks and memory inside one.
const script = (file: string, sql: string, then: string) => [
  '-e',
  `const db = new (require('better-sqlite3'))(${JSON.stringify(file)}); db.exec(${JSON.stringify(sql)}); ${then}`,
];
const SCHEMA = `CREATE TABLE note (text); INSERT INTO note VALUES ('first');`;
const IN_WAL = `${SCHEMA} PRAGMA journal_mode = WAL; INSERT INTO note VALUES ('second');`;
const KILL = 'process.kill(process.pid, 9)';

const scratch = () => join(agentHome().home, 'a 100% odd #name.db');
const notes = (db: Snapshot) => db.all('SELECT text FROM note').map(({ text }) => text);

function folderOf(file: string) {
  return readdirSync(dirname(file)).map((name) => {
    const path = join(dirname(file), name);
    return { name, bytes: readFileSync(path).toString('base64'), modifiedAt: statSync(path).mtimeMs };
  });
}

async function owner(file: string, sql: string) {
  const then = `console.log(); process.stdin.on('data', (sql) => { db.exec(String(sql)); console.log(); })`;
  const child = spawn(process.execPath, script(file, sql, then));
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  return async (more: string) => {
    child.stdin.write(more);
    await once(child.stdout, 'data');
  };
}

async function crashed(file: string) {
  await once(spawn(process.execPath, script(file, IN_WAL, KILL)), 'exit');
}

async function crashedWithoutIndex(file: string) {
  await crashed(file);
  rmSync(`${file}-shm`);
}

describe("another program's database", () => {
  it.each<[string, (file: string) => unknown, string[]]>([
    ['running', (file) => owner(file, IN_WAL), ['first', 'second']],
    [
      'closed',
      (file) => execFileSync(process.execPath, script(file, IN_WAL, 'db.close()')),
      ['first', 'second'],
    ],
    ['without a log', (file) => owner(file, SCHEMA), ['first']],
    ['crashed', crashed, ['first', 'second']],
    ['restored without its -shm', crashedWithoutIndex, ['first', 'second']],
    [
      'left with an empty log',
      async (file) => crashedWithoutIndex(file).then(() => truncateSync(`${file}-wal`)),
      ['first'],
    ],
    [
      'left with a damaged log',
      async (file) => {
        await crashedWithoutIndex(file);
        writeFileSync(`${file}-wal`, readFileSync(`${file}-wal`).fill(7, 100, 120));
      },
      ['first'],
    ],
  ])('is read when %s, and its folder stays byte for byte', async (_state, prepare, expected) => {
    const file = scratch();
    await prepare(file);
    const before = folderOf(file);
    expect(await queryDatabase(file, notes)).toEqual(expected);
    expect(folderOf(file)).toEqual(before);
  });

  it('is followed through a link, where its log lies beside the target', async () => {
    const [file, link] = [scratch(), scratch()];
    const run = await owner(file, IN_WAL);
    symlinkSync(file, link);
    await run(`INSERT INTO note VALUES ('third')`);
    expect(await queryDatabase(link, notes)).toEqual(['first', 'second', 'third']);
  });

  it('is read again once its owner lets go of a lock', async () => {
    const file = scratch();
    const run = await owner(file, `${SCHEMA} BEGIN EXCLUSIVE; INSERT INTO note VALUES ('second');`);
    expect(() => queryOnce(file, notes)).toThrow('locked');
    const reading = queryDatabase(file, notes);
    await run('COMMIT');
    expect(await reading).toEqual(['first', 'second']);
  });

  it('keeps its last listing while it is locked, and is not queried while unchanged', async () => {
    const file = scratch();
    const run = await owner(file, SCHEMA);
    const query = vi.fn(notes);
    const listing = new DatabaseListing(query);
    utimesSync(file, 1, 1);
    expect([listing.list(file), listing.list(file)]).toEqual([['first'], ['first']]);
    expect(query).toHaveBeenCalledOnce();
    await run(`INSERT INTO note VALUES ('second'); BEGIN EXCLUSIVE; DELETE FROM note`);
    expect(listing.list(file)).toEqual(['first']);
    await run('ROLLBACK');
    expect(listing.list(file)).toEqual(['first', 'second']);
  });

  it('is read again when its owner starts in the middle of a read', async () => {
    const file = scratch();
    execFileSync(process.execPath, script(file, IN_WAL, 'db.close()'));
    let started = false;
    const read = await queryDatabase(file, (db) => {
      const found = notes(db);
      if (!started) execFileSync(process.execPath, script(file, 'DELETE FROM note', 'db.close()'));
      started = true;
      return found;
    });
    expect(read).toEqual([]);
  });
});
