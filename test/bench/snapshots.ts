// Times file snapshots against `git status` on a generated repository. Usage:
//   node --experimental-transform-types test/bench/snapshots.ts [FILES]
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { FileSnapshots } from '../../electron/workspaces/snapshots/file-snapshots.ts';

const FILES = Number(process.argv[2] ?? 20_000);
const ROUNDS = 15;
const EDITS_PER_TURN = 10;
const GOAL = 3;

const home = mkdtempSync(join(tmpdir(), 'pickle-bench-'));
const root = join(home, 'repository');
const dataFolder = join(home, 'data');
const env = { HOME: home, PATH: '/usr/bin:/bin' };
const git = (...args: string[]) => execFileSync('git', args, { cwd: root, env });
const fileAt = (n: number) =>
  join(root, `package${Math.floor(n / 500)}`, `module${Math.floor(n / 20)}`, `file${n}.ts`);
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Of this process and the children that it has waited for, in ticks of 10 ms. Linux only. */
function processorMs() {
  if (process.platform !== 'linux') return NaN;
  const ticks = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(11, 15);
  return ticks.reduce((sum, count) => sum + Number(count) * 10, 0);
}

async function timed(work: () => unknown) {
  const [wall, processor] = [performance.now(), processorMs()];
  await work();
  return { wall: Math.round(performance.now() - wall), processor: processorMs() - processor };
}

type Timing = Awaited<ReturnType<typeof timed>>;
const typical = (timings: Timing[]) => ({
  wall: median(timings.map(({ wall }) => wall)),
  processor: median(timings.map(({ processor }) => processor)),
});

try {
  for (let n = 0; n < FILES; n++) {
    mkdirSync(dirname(fileAt(n)), { recursive: true });
    writeFileSync(fileAt(n), randomBytes(1024).toString('hex'));
    // Git reads again any file that is as new as its index, which would flatter us.
    utimesSync(fileAt(n), 1e9, 1e9);
  }
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git(
    '-c',
    'user.name=Bench',
    '-c',
    'user.email=bench@example.com',
    '-c',
    'gc.auto=0',
    'commit',
    '--quiet',
    '-m',
    'All',
  );

  const snapshots = new FileSnapshots({ dataFolder, home, env });
  const owner = 'bench';
  const first = await timed(() => snapshots.take(root, { key: 'first', owner }));
  const statuses: Timing[] = [];
  const takes: Timing[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const commandEnded = await snapshots.record(root, {
      owner,
      reach: { kind: 'command', names: [], open: true },
    });
    for (let edit = 0; edit < EDITS_PER_TURN; edit++)
      appendFileSync(fileAt((round * 131 + edit * 977) % FILES), '\n');
    statuses.push(await timed(() => git('status')));
    takes.push(await timed(commandEnded));
  }
  const restore = await timed(() => snapshots.restore({ root, key: 'first', owner, turns: [] }));
  const vaults = join(dataFolder, 'file-snapshots');
  const [status, later] = [typical(statuses), typical(takes)];
  const ratioOf = (clock: keyof Timing) => Number((later[clock] / status[clock]).toFixed(2));
  console.table({
    'git status (ms)': status,
    'first snapshot (ms)': first,
    'later snapshot (ms)': later,
    'restore (ms)': restore,
    'later / git status': { wall: ratioOf('wall'), processor: ratioOf('processor') },
  });
  console.log(`${Math.round(statSync(join(vaults, readdirSync(vaults)[0])).size / 1e6)} MB stored`);
  if (ratioOf('wall') >= GOAL) process.exitCode = 1;
} finally {
  rmSync(home, { recursive: true, force: true });
}
