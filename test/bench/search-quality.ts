// node test/bench/search-quality.ts HOME QUERIES: how often the built `pickle search` puts the right session first.
// Each line of QUERIES is the ids of the sessions that would be right, with commas between, a tab, and the query.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { appFile } from '../../native/app-files.ts';

const [home, queries] = process.argv.slice(2);
if (!home || !queries) {
  console.error('Usage: node test/bench/search-quality.ts HOME QUERIES');
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'pickle-search-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const env = { HOME: resolve(home), PICKLE_HOME: scratch, TMPDIR: scratch, PATH: '/usr/bin:/bin' };

function pickle(...args: string[]): { id: string; nativeId: string }[] {
  const command = [appFile('dist', 'pickle.cjs'), ...args];
  return JSON.parse(
    execFileSync(process.execPath, command, { env, encoding: 'utf8', stdio: 'pipe', maxBuffer: Infinity }),
  );
}

const sessions = pickle('list', '--all', '--json');
const lines = readFileSync(queries, 'utf8')
  .split('\n')
  .filter((line) => line.trim());
const ranks = lines.map((line) => {
  const [ids = '', query = ''] = line.trim().split('\t');
  const isRight = ({ id, nativeId }: (typeof sessions)[number]) =>
    ids.split(',').some((one) => one === id || one === nativeId);
  if (!query || !sessions.some(isRight))
    throw new Error(`This line has no query, or names no listed session: ${line}`);
  const rank = pickle('search', '--json', '--', query).findIndex(isRight) + 1 || Infinity;
  if (rank > 1) console.log(`${rank === Infinity ? 'not found' : `rank ${rank}`}: ${query}`);
  return rank;
});

const within = (limit: number) => ranks.filter((rank) => rank <= limit).length;
console.log(
  `Of ${ranks.length} queries over ${sessions.length} sessions: ${within(1)} first, ${within(3)} in the top three.`,
);
