import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findProcesses, findWithPs, isAlive, markedIn, programName } from '../../native/os/processes.ts';
import { agentHome } from '../support/agent-home.ts';
import { IDLE, standIn } from './stand-in.ts';

const lsof = ['/usr/sbin/lsof', '/usr/bin/lsof'].find((path) => existsSync(path));

test.each([
  [['/usr/local/bin/codex', 'exec'], 'codex'],
  [['node', '--max-old-space-size=8192', '/opt/bin/gemini', '-y'], 'gemini'],
  [['/usr/bin/node', '/opt/lib/codex.js'], 'codex'],
  [['/venv/bin/python3.12', '/venv/bin/aider'], 'aider'],
  [['pi', '', ''], 'pi'],
  [['pi-rpc'], undefined],
  [['vim', 'codex'], undefined],
  [['node', 'build.js', 'codex'], undefined],
  [[], undefined],
])('the command line %j runs %s', (argv, name) => {
  expect(programName(argv, ['codex', 'gemini', 'aider', 'pi'])).toBe(name);
});

describe.each([
  { way: 'this system', find: findProcesses, missing: false },
  { way: 'ps and lsof', find: (names: string[]) => findWithPs(names, '/bin/ps', lsof), missing: !lsof },
])('through $way', ({ find, missing }) => {
  test.skipIf(missing)('a script and a retitled process are found with their folder and start', async () => {
    const { home } = agentHome({ 'my project/.keep': '', 'gherkin-a': IDLE });
    const cwd = realpathSync(join(home, 'my project'));
    const script = await standIn(cwd, { script: join(home, 'gherkin-a') });
    const titled = await standIn(cwd, { title: 'gherkin-b' });
    await standIn(cwd, { title: 'gherkin-b-rpc' });

    const found = await find(['gherkin-a', 'gherkin-b']);
    expect(found.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
      { pid: script.pid, parentPid: process.pid, name: 'gherkin-a', cwd },
      { pid: titled.pid, parentPid: process.pid, name: 'gherkin-b', cwd },
    ]);
    expect(Math.abs(Date.now() - found[0]!.startedAt)).toBeLessThan(60_000);
  });
});

test('a process is alive until it exits, and a pid that names a group never is', async () => {
  const { pid, kill } = await standIn('/', { title: 'gherkin-c' });
  expect(isAlive(pid)).toBe(true);
  await kill();
  expect([pid, 0, -1, 1.5, 2 ** 40].map(isAlive)).toEqual([false, false, false, false, false]);
});

test.runIf(process.platform === 'linux')('a zombie is not alive', async () => {
  const parent = spawn('/bin/sh', ['-c', '/bin/sleep 600 & echo $!; exec /bin/cat'], { env: {} });
  onTestFinished(() => void parent.kill());
  const pid = Number(String(await once(parent.stdout, 'data')));
  parent.stdin.write('cat has taken over\n');
  await once(parent.stdout, 'data');
  process.kill(pid);
  await expect.poll(() => isAlive(pid)).toBe(false);
  expect(existsSync(`/proc/${pid}`)).toBe(true);
});

test('on macOS, a shell whose environment is hidden has the mark of its family', () => {
  const table = [
    '10  1 10 09:00 tmux HOME=/Users/a MARK=1',
    '11 10 11 08:00 -zsh',
    '12 11 12 00:01 nvim HOME=/Users/a MARK=1',
    '20  1 20 00:02 /bin/zsh -c make; make install',
    '21 20 20 00:02 node build.js HOME=/Users/a MARK=1',
    '22 20 20 00:02 /usr/bin/tee log',
    '30 10 30 00:01 claude HOME=/Users/a MARK=2',
    '31 30 31 00:01 /bin/zsh -c ls',
    '40  1 40 00:01 -zsh',
  ].join('\n');
  expect(markedIn(table, 'MARK=1').map(({ pid }) => pid)).toEqual([10, 11, 12, 20, 21, 22]);
});
