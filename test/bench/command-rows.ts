// The rows that run the built `pickle` command. Each checks the answer that it timed.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { againstFloor, type Figure, megabytes } from './figures.ts';
import { RARE_WORDS } from './history.ts';
import { type Lab, PICKLE } from './lab.ts';

const PAGE = 20;
const INDEX_BYTES = 400e6;
const HOOK_ROUNDS = 31;
const HOST_PATIENCE_SECONDS = 60;

const dropData = (lab: Lab) => rmSync(lab.dataFolder, { recursive: true, force: true });

function timeSessions(lab: Lab, args: string[], expected: number, nodeArgs: string[] = []) {
  const { ms, output } = lab.node([...nodeArgs, PICKLE, ...args, '--json']);
  assert.equal(JSON.parse(output).length, expected, `pickle ${args[0]} gave the wrong number of sessions`);
  return ms;
}

function timeHook(lab: Lab, event: string, round: number) {
  const payload = {
    hook_event_name: event,
    session_id: 'bench',
    cwd: lab.project,
    tool_name: 'Bash',
    tool_use_id: `call-${round}`,
    tool_input: { command: `npm test -- cart-${round}` },
    tool_response: { stdout: '✓ adds an item to the cart\n'.repeat(200) },
  };
  return lab.node([PICKLE, 'hook', 'claude-code'], JSON.stringify(payload)).ms;
}

/** As on any later day: there is a store, and the index is complete. */
export function settleIn(lab: Lab) {
  timeHook(lab, 'Notification', 0);
  timeSessions(lab, ['list', '--all'], lab.history.sessions);
}

function firstList(lab: Lab, work = 'First `pickle list`, no index yet'): Figure[] {
  const times = lab.inTurns('parse', 3, () => (dropData(lab), timeSessions(lab, ['list'], PAGE)));
  return [againstFloor(work, ...times, 0.25)];
}

function restoredList(lab: Lab): Figure[] {
  const files = readdirSync(lab.home, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => ({ file: join(lab.home, name), stats: statSync(join(lab.home, name)) }));
  for (const { file } of files) utimesSync(file, new Date(), new Date());
  try {
    return firstList(lab, 'The same, with every file’s time renewed');
  } finally {
    for (const { file, stats } of files) utimesSync(file, stats.atime, stats.mtime);
  }
}

function fullIndex(lab: Lab): Figure[] {
  const [probe, report] = [join(lab.scratch, 'peak.cjs'), join(lab.scratch, 'peak')];
  writeFileSync(
    probe,
    `process.on('exit', () => require('node:fs').writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`,
  );
  let peak = 0;
  const times = lab.inTurns('parse', 3, () => {
    dropData(lab);
    const took = timeSessions(lab, ['search', RARE_WORDS], lab.history.withRareWords, ['--require', probe]);
    peak = Math.max(peak, Number(readFileSync(report, 'utf8')) * 1024);
    return took;
  });
  return [
    againstFloor('Full index, search included', ...times, 1.3),
    {
      work: 'Full index, peak memory',
      figure: megabytes(peak),
      goal: megabytes(INDEX_BYTES),
      share: peak / INDEX_BYTES,
    },
  ];
}

function list(lab: Lab): Figure[] {
  settleIn(lab);
  const times = lab.inTurns('stat', 21, () => timeSessions(lab, ['list'], PAGE));
  return [againstFloor('`pickle list`, indexed', ...times, 1.3)];
}

function search(lab: Lab): Figure[] {
  settleIn(lab);
  const times = lab.inTurns('stat', 21, () =>
    timeSessions(lab, ['search', RARE_WORDS], lab.history.withRareWords),
  );
  return [againstFloor('`pickle search`, indexed', ...times, 2)];
}

/** A host that is still starting leaves a command to open the index itself, which loads SQLite's addon. */
async function untilHostAnswers(lab: Lab) {
  const probe = join(lab.scratch, 'addon.cjs');
  writeFileSync(
    probe,
    `process.on('exit', () => console.log(Object.keys(require.cache).some((file) => file.endsWith('.node'))));`,
  );
  for (let waited = 0; waited < HOST_PATIENCE_SECONDS; waited++) {
    await setTimeout(1000);
    if (lab.node(['--require', probe, PICKLE, 'list']).output.endsWith('false\n')) return;
  }
  assert.fail('the host does not answer');
}

async function withHost(lab: Lab): Promise<Figure[]> {
  settleIn(lab);
  const host = spawn(process.execPath, [PICKLE, 'serve'], {
    cwd: lab.project,
    env: lab.env,
    stdio: 'ignore',
  });
  const exited = once(host, 'exit');
  const kill = () => host.kill();
  process.on('exit', kill);
  try {
    await untilHostAnswers(lab);
    const time = (args: string[], expected: number) =>
      againstFloor(
        `\`pickle ${args[0]}\`, with a host`,
        ...lab.inTurns('start', 21, () => timeSessions(lab, args, expected)),
        3,
      );
    return [time(['list'], PAGE), time(['search', RARE_WORDS], lab.history.withRareWords)];
  } finally {
    kill();
    await exited;
    process.off('exit', kill);
  }
}

function hook(lab: Lab): Figure[] {
  const before = lab.inTurns('start', HOOK_ROUNDS, (round) => timeHook(lab, 'PreToolUse', round));
  const after = lab.inTurns('start', HOOK_ROUNDS, (round) => timeHook(lab, 'PostToolUse', round));
  const db = new Sqlite(join(lab.dataFolder, 'store.db'));
  const recorded = db.prepare(`SELECT count(*) FROM commands WHERE status = 'succeeded'`).pluck().get();
  db.close();
  assert.equal(recorded, HOOK_ROUNDS, 'not every command was recorded');
  return [
    againstFloor('`pickle hook`, before a command', ...before, 1.5),
    againstFloor('`pickle hook`, after a command', ...after, 1.5),
  ];
}

function handoff(lab: Lab): Figure[] {
  settleIn(lab);
  const times = lab.inTurns('start', 21, () => {
    const run = lab.node([
      PICKLE,
      'handoff',
      lab.history.largeId,
      '--project',
      lab.project,
      '--stdout',
      '--no-clipboard',
    ]);
    assert(run.output.length > 1000, 'the brief is all but empty');
    return run.ms;
  });
  return [againstFloor('Handoff of a 23 MB session', ...times, 10)];
}

export const COMMAND_ROWS = {
  'first-list': firstList,
  restored: restoredList,
  index: fullIndex,
  list,
  search,
  host: withHost,
  hook,
  handoff,
};
