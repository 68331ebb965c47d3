import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseCapture, toCapture } from '../../electron/handoff/capture.ts';
import { agentHome } from '../support/agent-home.ts';
import { gitIn } from './project.ts';
import { briefOf, CWD, edited, ran, reply, sectionOf, stateOf, user } from './states.ts';

function repository(files: Record<string, string> = {}) {
  const { home } = agentHome({ '.gitignore': 'dist\nbuild/\n*.log\n', ...files });
  gitIn(home, 'init');
  return home;
}

describe('failing commands', () => {
  const FAILED = 'Error: boom\n Tests  1 failed | 3 passed (4)';
  const PASSED = ' Tests  4 passed (4)';
  const failing = async (rows: object[], cwd = CWD) =>
    sectionOf((await briefOf(stateOf([user('Go'), ...rows], { cwd }))).text, 'Failing');

  it.each<[string, object[]]>([
    ['it ran in the home folder', [ran('cd ~/shop\ngo build', FAILED, 'failed'), ran('git status')]],
    ['a pipe hid it', [ran('npm test 2>&1 | tail -20', FAILED)]],
    ['it passed in another folder', [ran('npm test', FAILED, 'failed'), ran('cd web && npm test', PASSED)]],
    ['it passed at the top', [ran('(cd web; npm test)', FAILED, 'failed'), ran('npm test', PASSED)]],
    [
      'another package passed',
      [ran('go test ./...', `${FAILED}\nFAIL\tshop/tax`, 'failed'), ran('go test ./cart')],
    ],
    ['another test passed', [ran('pytest -k tax', FAILED, 'failed'), ran('pytest -k cart')]],
    ['only the linter passed', [ran('npm test', FAILED, 'failed'), ran('npm run lint')]],
    ['another language’s tests passed', [ran('pytest', FAILED, 'failed'), ran('npm test')]],
    ['a separate suite passed', [ran('npm run test:e2e', FAILED, 'failed'), ran('npm test')]],
    [
      'the agent ran it elsewhere',
      [{ ...ran('npm test', FAILED, 'failed'), cwd: `${CWD}/web` }, ran('npm test')],
    ],
    [
      'other work followed it',
      [ran('npm test', FAILED, 'failed'), user('a'), ran('git push'), user('b'), ran('git pull')],
    ],
    ['a later run showed nothing', [ran('npm test', FAILED, 'failed'), ran('npm test | wc -l', '31')]],
  ])('holds a failure when %s', async (_case, rows) => {
    expect(await failing(rows)).toContain('Error: boom');
  });

  it.each<[string, object[]]>([
    ['a piped run passed', [ran('npm test', FAILED, 'failed'), ran('npm test 2>&1 | tail -5', PASSED)]],
    [
      'its folder is spelled otherwise',
      [ran('cd web && npm test', FAILED, 'failed'), ran(`cd ${CWD}/web/ && npm test`)],
    ],
    ['the same pipe falls silent', [ran('tsc | head', 'a.ts(1,1): error TS2322: no'), ran('tsc | head')]],
    [
      'a wider run passed',
      [ran('go test -run TestTax ./tax/', FAILED, 'failed'), ran('go test -race ./...')],
    ],
    [
      'the project’s script passed',
      [ran('npx vitest run a.test.ts -t tax', FAILED, 'failed'), ran('npm test')],
    ],
    [
      'the whole file passed',
      [ran('pytest tests/a.py::tax -x', FAILED, 'failed'), ran('python -m pytest tests/a.py')],
    ],
    [
      'what failed passed alone',
      [ran('go test ./...', `${FAILED}\nFAIL\tshop/tax`, 'failed'), ran('go test ./tax')],
    ],
    [
      'it was a trial in a folder made for it',
      [ran('D=$(mktemp -d); cp -r . $D; cd $D && npm test', FAILED, 'failed'), ran('git status')],
    ],
    ['its task passed', [ran('golangci-lint run ./...', FAILED, 'failed'), ran('mise run lint')]],
    [
      'it passed through a launcher',
      [ran('go test ./...', FAILED, 'failed'), ran('mise exec -- go test ./...')],
    ],
    [
      'it passed where the agent ran it',
      [{ ...ran('npm test', FAILED, 'failed'), cwd: `${CWD}/web` }, ran('cd web && npm test')],
    ],
    ['the errand was done another way', [ran('git push', FAILED, 'failed'), ran('git push -u origin tax')]],
    [
      'it passed in that folder, reached from another',
      [ran('cd ~/web && npm test', FAILED, 'failed'), { ...ran('cd ~/web/ && npm test', PASSED), cwd: '/' }],
    ],
    ['it was an experiment', [ran('cd /tmp/try\ngo build', FAILED, 'failed'), ran('git status')]],
    ['only the filter failed', [ran('npm test 2>&1 | grep FAIL', '', 'failed')]],
    ['a search found nothing', [ran('grep -rE "a|b" src | grep -v test', '', 'failed')]],
  ])('holds none when %s', async (_case, rows) => {
    expect(await failing(rows)).toBe('');
  });

  it.each([
    'tsc --outDir dist',
    'cmake --build ./build',
    'cd build && ctest -R cart',
    'gcc -o build/app.bin main.c',
    './generate dist',
    'npm test > test.log 2>&1 || { tail test.log; exit 1; }',
  ])('shows the errors of “%s”, which names something that git ignores', async (command) => {
    const cwd = repository({ 'dist/a.js': '', 'build/made.c': '' });
    const output = 'build/made.c:3:1: error: no such type';
    expect(await failing([ran(command, output, 'failed')], cwd)).toContain(output);
  });
});

describe('changed files', () => {
  const listed = async (state: Parameters<typeof briefOf>[0]) =>
    sectionOf((await briefOf(state)).text, 'Changed')
      .match(/(?<=^- `)[^`]+/gm)
      ?.sort();
  const MINUTE = 60_000;

  function shop() {
    const cwd = repository({ 'src/a b.ts': 'OLD', 'src/c.ts': 'OLD', 'mine.ts': '', 'old.ts': '' });
    const commit = (at: number, ...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@t', 'commit', '-m', 'tidy', ...args], {
        cwd,
        env: { PATH: '/usr/bin:/bin', GIT_COMMITTER_DATE: new Date(at).toISOString() },
        encoding: 'utf8',
      });
    const write = (name: string, at: number) => {
      writeFileSync(join(cwd, name), `NEW ${at}`);
      utimesSync(join(cwd, name), new Date(at), new Date(at));
    };
    const start = Date.now() - 30 * MINUTE;
    gitIn(cwd, 'add', '.');
    commit(start - MINUTE);
    const turn = (action: object) => [
      { ...user('Tidy'), at: start },
      { ...action, at: start + 1_000 },
      { ...reply('Done'), at: start + 5_000 },
      { ...user('Thanks'), at: start + 10 * MINUTE },
      { ...ran('git status'), at: start + 10 * MINUTE + 1_000 },
    ];
    return { cwd, commit, write, start, turn };
  }

  it.each(['-a', '-aq'])(
    'holds what the session committed with %s, and not what the person did',
    async (flags) => {
      const { cwd, commit, write, start, turn } = shop();
      write('src/a b.ts', Date.now());
      rmSync(join(cwd, 'old.ts'));
      const output = commit(start + 3_000, flags);
      write('mine.ts', start + 4 * MINUTE);
      commit(start + 5 * MINUTE, '-a');
      const state = await stateOf(turn(ran(`./tidy && git commit ${flags} -m tidy`, output)), { cwd });
      expect(await listed(state)).toEqual(['old.ts', 'src/a b.ts']);
      const capture = parseCapture(JSON.stringify(toCapture(state, (text) => text)), 'capture');
      expect(await listed(capture)).toEqual(['old.ts', 'src/a b.ts']);
    },
  );

  it('holds what a command wrote or removed, whoever commits it', async () => {
    const { cwd, commit, write, start, turn } = shop();
    write('src/c.ts', start + 2_000);
    commit(start + 20 * MINUTE, '-a');
    write('src/new.ts', start + 2_000);
    write('mine.ts', start + 4 * MINUTE);
    rmSync(join(cwd, 'old.ts'));
    const rows = turn(ran('grep -rl OLD src | xargs sed -i s/OLD/NEW/; rm old.ts'));
    expect(await listed(stateOf(rows, { cwd }))).toEqual(['old.ts', 'src/c.ts', 'src/new.ts']);
  });
});

it('lists the project’s files first, and those that only a subagent changed', async () => {
  const state = await stateOf(
    [user('Go'), edited(`${CWD}/a.ts`, ''), edited('/notes.md', '')],
    {},
    [],
    [`${CWD}/a.ts`, `${CWD}/b.ts`],
  );
  expect(sectionOf((await briefOf(state)).text, 'Changed')).toContain(
    '- `a.ts`\n- `/notes.md`\n- `b.ts` (by a subagent)',
  );
});

describe('odd paths', () => {
  it('neither fail a brief nor make it withhold other files', async () => {
    const cwd = repository({ 'closed/a.txt': '', 'plain.txt': '' });
    execFileSync('mkfifo', [join(cwd, 'pipe'), join(cwd, '.env'), join(cwd, 'AGENTS.md')]);
    symlinkSync('loop', join(cwd, 'loop'));
    symlinkSync('nowhere', join(cwd, 'broken'));
    symlinkSync('/dev/zero', join(cwd, '.env.local'));
    mkdirSync(join(cwd, '.env.d'));
    chmodSync(join(cwd, 'closed'), 0);
    onTestFinished(() => chmodSync(join(cwd, 'closed'), 0o700));
    const inside = [
      'pipe',
      'loop',
      'loop/a.ts',
      'broken/a.ts',
      'closed/a.txt',
      'plain.txt/a',
      'a\0b',
      'n'.repeat(300),
      'a/'.repeat(2_000),
      'a/'.repeat(50_000),
      ':(bad)*',
    ];
    const paths = [
      '/dev/stdin',
      '/dev/stdout',
      '/dev/fd/2',
      '/dev/zero',
      ...inside.map((name) => `${cwd}/${name}`),
    ];
    const rows = paths.flatMap((path) => [
      ran(`cat ${path}`),
      ran(`./tool ${path}`),
      { ...edited(path, ''), action: 'read' },
    ]);
    const { text } = await briefOf(
      stateOf([user('Go'), ...rows, edited(`${cwd}/a.ts`, '+public line')], { cwd }),
    );
    expect(text).toContain('+public line');
  });

  it.each(['/dev/stdin', '/a\0b', '/a'.repeat(50_000), ''])(
    'leave a brief for a session in folder %#',
    async (cwd) => {
      const rows = [user('Tidy the shop'), { ...ran('make'), at: 1 }];
      expect((await briefOf(stateOf(rows, { cwd }))).text).toContain('Tidy the shop');
    },
  );
});

it('says which files a command removed or moved away', async () => {
  const shell = (command: string) => ({ ...ran(command), sessionCwd: CWD });
  const rows = [
    user('Go'),
    ...['old.ts', 'probe.ts'].map((name) => edited(`${CWD}/${name}`, '+a')),
    shell('git mv old.ts new.ts && rm probe.ts redone.ts && echo b > redone.ts'),
    shell('mv -t lib tax.ts'),
  ];
  const files = sectionOf((await briefOf(stateOf(rows))).text, 'Changed files');
  expect(files.match(/^- .*/gm)?.sort()).toEqual([
    '- `lib/tax.ts` (through the shell)',
    '- `new.ts` (through the shell)',
    '- `old.ts` (removed or moved)',
    '- `probe.ts` (removed or moved)',
    '- `redone.ts` (through the shell)',
    '- `tax.ts` (removed or moved)',
  ]);
});

it('quotes a failure, not the source code that the same line printed first', async () => {
  const source = Array.from(
    { length: 30 },
    (_, at) => `\tt.Errorf("case ${at}: %v", err)\n\treturn errors.New("${at}")`,
  );
  const output = [...source, '--- FAIL: TestTax (0.00s)', '    tax_test.go:9: 7 is not 8', 'FAIL'].join('\n');
  const { text } = await briefOf(stateOf([user('Go'), ran('cat a.go && go test', output, 'failed')]));
  expect(text).toContain('```data\n…\n--- FAIL: TestTax (0.00s)\n    tax_test.go:9: 7 is not 8\nFAIL\n```');
});

it('keeps the lines of a command apart', async () => {
  const command = 'cd web\n\n  npm ci &&\nnpm test \\\n  --silent\n';
  const { text } = await briefOf(stateOf([user('Test it'), ran(command, '1 failed', 'failed')]));
  expect(sectionOf(text, 'Failing commands')).toContain('`cd web ⏎ npm ci && ⏎ npm test \\ ⏎ --silent`');
});
