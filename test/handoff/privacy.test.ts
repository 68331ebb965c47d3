import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseCapture, toCapture } from '../../electron/handoff/capture.ts';
import { Quoter } from '../../electron/handoff/quoting.ts';
import { loadRedactor } from '../../electron/handoff/redaction/redact.ts';
import { readPrivateFiles } from '../../electron/handoff/state/private-content.ts';
import type { WorkingState } from '../../electron/handoff/state/working-state.ts';
import { clip } from '../../electron/agents/kit/rows.ts';
import { agentHome } from '../support/agent-home.ts';
import { gitIn } from './project.ts';
import { briefOf, edited, ran, reply, stateOf, user } from './states.ts';

function repository(files: Record<string, string> = {}) {
  const { home } = agentHome({
    '.gitignore': 'local.json\nprivate/\nnode_modules\nCLAUDE.md\n비밀/\n',
    'private/a.txt': '',
    ...files,
  });
  gitIn(home, 'init');
  return home;
}

async function everythingExported(state: WorkingState) {
  const { text } = await briefOf(state, { profile: 'audit', tokens: 100_000 });
  return text + JSON.stringify(toCapture(state, await loadRedactor([], state.session.cwd)));
}

const failed = (command: string, output: string) => ran(command, output, 'failed');

const CONTENT = 'COLOUR=ultramarine';

it.each<[string, (cwd: string) => object[]]>([
  ['an edit of .env.local', (cwd) => [edited(`${cwd}/api/.env.local`, `+${CONTENT}`)]],
  ['an edit of an ignored file', (cwd) => [edited(`${cwd}/local.json`, `+${CONTENT}`)]],
  [
    'an ignored name as Finder spells it',
    (cwd) => [edited(`${cwd}/비밀/a.txt`.normalize('NFD'), `+${CONTENT}`)],
  ],
  ['an edit through a linked folder', (cwd) => [edited(`${cwd}/link/a.txt`, `+${CONTENT}`)]],
  ['an edit through a linked file', (cwd) => [edited(`${cwd}/linked.txt`, `+${CONTENT}`)]],
  [
    'a patch of several files',
    (cwd) => [{ ...edited(`${cwd}/a.ts`, `+${CONTENT}`), paths: [`${cwd}/a.ts`, `${cwd}/.env`] }],
  ],
  ['a command that prints one', () => [ran('cat local.json . .. && false', CONTENT, 'failed')]],
  [
    'a command that the agent ran elsewhere',
    (cwd) => [{ ...ran('head a.txt; false', CONTENT, 'failed'), cwd: `${cwd}/private` }],
  ],
  [
    'a question that repeats one',
    () => [ran('cat .env', `${CONTENT}\n`), { ...user('Yes'), answers: `Keep ${CONTENT}, then?` }],
  ],
  ['a command in another folder', () => [ran('cd private; head a.txt; false', CONTENT, 'failed')]],
  [
    'a command that writes one',
    () => [ran(`cat > .env <<EOF\n${CONTENT}\nEOF`), ran(`echo ${CONTENT} >>local.json`)],
  ],
  [
    'a search that quotes one',
    () => [ran('grep -rn COLOUR . && false', `./.env:3:${CONTENT}\nprivate/a.txt-4-${CONTENT}`, 'failed')],
  ],
  [
    'another tool’s input',
    () => [{ ...ran(''), command: undefined, action: 'other', input: `{"to":".env","text":"${CONTENT}"}` }],
  ],
  [
    'a reply that repeats one',
    () => [
      ran('cat .env', `${CONTENT}\n`),
      reply(`It has \`${CONTENT}\`:\n${CONTENT}\nSo ${CONTENT}, you see.`),
    ],
  ],
  [
    'a command that the person kept private',
    () => [{ ...ran(`echo ${CONTENT}`, CONTENT, 'failed'), byPerson: 'private' }],
  ],
])('hands on nothing private from %s', async (_case, rowsIn) => {
  const cwd = repository();
  symlinkSync(join(cwd, 'private'), join(cwd, 'link'));
  symlinkSync(join(cwd, 'private/a.txt'), join(cwd, 'linked.txt'));
  const rows = [user('Set it up'), ...rowsIn(cwd), edited(`${cwd}/open.ts`, '+public line')];
  const exported = await everythingExported(await stateOf(rows, { cwd }));
  expect(exported).not.toContain('ultramarine');
  expect(exported).toContain('+public line');
});

const NOTE = 'The walls will be ultramarine';

it.each([
  'cat config/*.json && npm test',
  'cat "$PWD/config/local.json" && npm test',
  'cat "${ROOT}/private/my notes.txt" && npm test',
  '(cd src && ls) && cat private/a.txt && npm test',
  'cd src && cd - && cat private/a.txt && npm test',
  'pushd private && cat a.txt && popd && npm test',
  'F=private/a.txt; cat $F && npm test',
  'find . -name local.json -exec cat {} + && npm test',
  `find .. -name '.env*' | xargs cat && npm test`,
  'cp config/local.json /tmp/copy.json && cat /tmp/copy.json && npm test',
  'sort -g private/a.txt && npm test',
  'cat private/my\\ notes.txt && npm test',
  'cat "private/old notes.txt" && npm test',
  `ssh prod 'cd app && cat secrets.yaml'`,
  'node import.js <<< "$(cat config/local.json)"',
  `bash <<'EOF'\ncd config\ncat local.json\nEOF`,
  'bash -x private/deploy.sh',
  'node import.js < private/a.txt',
  'node import.js --input=private/a.txt',
  'npx prettier --check config/local.json',
  `test -f private/a.txt || echo '${NOTE}' > private/a.txt`,
  `echo '${NOTE}' > private/a.txt && npm test`,
  `python3 - <<'EOF'\nopen('local.json', 'w').write('${NOTE}')\nEOF`,
  `node -e "console.log(fs.readFileSync('gone.env'))"`,
])('hands on nothing of the private file in “%s”', async (command) => {
  const ignored = '/private/\n/local.json\n/config/local.json\n';
  const cwd = repository({ '.gitignore': ignored, 'config/local.json': '', 'private/my notes.txt': '' });
  const rows = [user('Go'), ran(command, `Error: ${NOTE}`, 'failed')];
  expect(await everythingExported(await stateOf(rows, { cwd }))).not.toContain('ultramarine');
});

it.each([
  `cat > cache.go <<'EOF'\nreturn sc.key\nEOF\ngo test ./...`,
  'git commit -m "Rotate the credentials" && npm test',
  'grep -rn process.env src && npm test',
  `find . -name '*.json' && npm test`,
  'npm test 2>&1 | tee private/run.log; tail private/run.log; false',
  'grep -rh --include=*.ts boom . && npm test',
  'grep -rh --include "*.ts" boom . && npm test',
  'grep -rh --exclude=local.json --exclude-dir private boom . && npm test',
  'grep -rh -A 2 boom src/* && npm test',
  'grep -rh -e boom src && npm test',
  'find src -type f -exec grep -h boom {} + && npm test',
  'rg --no-filename boom && npm test',
  'grep -c boom src/a.ts && go test -short ./...',
  'grep -r boom . && npm test',
  'cp local.json /tmp/copy.json && npm test',
  'node --test private/a.test.js',
  'cc private/main.o -o shop',
  'go test -coverprofile private/cover.out ./...',
])('sees no private file in “%s”', async (command) => {
  const cwd = repository({
    'local.json': '',
    'private/a.test.js': '',
    'private/cover.out': '',
    'private/main.o': '',
    'src/a.ts': '',
    'src/.DS_Store': '',
    '.gitignore': 'local.json\nprivate/\n.DS_Store\n',
  });
  const { text } = await briefOf(stateOf([user('Go'), ran(command, 'Error: boom', 'failed')], { cwd }));
  expect(text).toContain('Error: boom');
});

it.each([
  ['cp private/a.txt /tmp/b.txt', 'cat /tmp/b.txt'],
  ['cp -p local.json private/a.txt src/', 'cat src/a.txt'],
  ['cd private && mv a.txt ../b.txt', 'cat b.txt'],
  ['cp -r private /tmp/saved', 'cat /tmp/saved/a.txt'],
  ['cp .env b.txt; mv b.txt c.txt', 'cat c.txt'],
  ['cp -t src private/a.txt', 'cat src/a.txt'],
  ['mv -vt src private/a.txt local.json', 'cat src/a.txt'],
  ['cp --target-directory=src private/a.txt', 'cat src/a.txt'],
  ['cp private/a.txt b.txt -S .old', 'cat b.txt'],
  ['cp private/*.txt src', 'cat src/a.txt'],
  ['mv private/*.csv src', 'cat src/gone.csv'],
  ['rsync -rt --exclude=*.log private/ saved/', 'cat saved/a.txt'],
  ['rsync -a private/ saved/ --exclude .git', 'cat saved/a.txt'],
  ['cp -r private/. saved/', 'cat saved/a.txt'],
  [`bash <<'EOF'\ncd private\ncp a.txt ../b.txt\nEOF`, 'cat b.txt'],
])('follows a private file through “%s”', async (copy, show) => {
  const rows = [user('Go'), ran(copy, ''), ran(`${show} && npm test`, `Error: ${NOTE}`, 'failed')];
  expect(await everythingExported(await stateOf(rows, { cwd: repository() }))).not.toContain('ultramarine');
});

it('withholds what a search quotes from the copy of a private file', async () => {
  const found = ran('grep -rn walls . && npm test', `b.txt:3:${NOTE}\nError: boom`, 'failed');
  const rows = [user('Go'), ran('mv private/a.txt b.txt'), found];
  const exported = await everythingExported(await stateOf(rows, { cwd: repository() }));
  expect(exported).toContain('b.txt: [withheld]\nError: boom');
  expect(exported).not.toContain('ultramarine');
});

it.each([
  'cp local.json src/',
  'cp -t private src/a.ts',
  'cp private/* src',
  'cp -r private/icons src',
  'cp local.json .',
  'cp -r private/ .',
  'rsync -a --exclude private template/ src/',
  'cp src/a.ts private/a.ts',
  'cp src/a.ts private/a.ts; mv private/a.ts src/a.ts',
  'cp src/a.ts private/; cp private/a.ts src/',
  'sed -i.bak s/a/b/ src/a.ts; mv src/a.ts.bak src/a.ts',
])('keeps the diff of a file that “%s” did not fill', async (copy) => {
  const cwd = repository({ 'src/a.ts': '', 'src/icons/a.svg': '', 'src/.gitignore': '*.bak' });
  const rows = [user('Go'), ran(copy, ''), edited(`${cwd}/src/a.ts`, '+public line')];
  expect(await everythingExported(await stateOf(rows, { cwd }))).toContain('+public line');
});

it.each(['grep -rh --include=*{1..99999999}.txt a .', 'mv private/*{1..99999999}.txt src; cat src/a1.txt'])(
  'does not count up to the end of the range in “%s”',
  async (command) => {
    const rows = [user('Go'), ...command.split('; ').map((line) => failed(line, NOTE))];
    expect((await stateOf(rows, { cwd: repository() })).actions.at(-1)?.withheld).toBe(true);
  },
);

it('makes a brief of a session that copies folders into each other many times', async () => {
  const copies = Array.from({ length: 60 }, (_, at) =>
    ran(at % 2 ? `cp -r a/v${at} b` : `cp -r b/v${at} a`, ''),
  );
  const rows = [user('Go'), ...copies, ran('cat a/x.txt && npm test', 'Error: boom', 'failed')];
  expect((await briefOf(stateOf(rows, { cwd: repository() }))).text).toContain('Error: boom');
});

it.each([`> ${NOTE}`, `1. ${NOTE}`, `It says “${NOTE}”.`, `private/a.txt:3:${NOTE}`, '* Its ultramarine'])(
  'withholds a line that the agent read or found, and repeats as “%s”',
  async (repeated) => {
    const cwd = repository();
    const read = ran('cat private/a.txt', `${NOTE}\nIts ultramarine`);
    const found = ran('grep -rn ultra .', `./private/a.txt:3:${NOTE}\nprivate/a.txt:4:Its ultramarine`);
    const nearby = ran('grep -rnC1 x .', `./private/a.txt-3-${NOTE}\nprivate/1-2-b.txt:4:Its ultramarine`);
    const unsuffixed = ran('grep -rnA2 x .', `./private/a-3-${NOTE}\n./private/a-4-Its ultramarine`);
    const inLogs = ran('cat private/logs/a.csv', `${NOTE}\nIts ultramarine`);
    for (const seen of [read, found, nearby, unsuffixed, inLogs]) {
      const state = await stateOf([user('Go'), seen, reply(`I looked.\n${repeated}`)], { cwd });
      const exported = await everythingExported(state);
      expect(exported).toContain('I looked.');
      expect(exported).not.toContain('ultramarine');
    }
  },
);

it('withholds such a line in a diff and in a failure too, unless it is only from a log', async () => {
  const cwd = repository();
  const rows = [
    user('Go'),
    ...[ran('cat private/a.txt', NOTE), ran('cat private/run.log', 'Error: the oven is not hot enough')],
    edited(`${cwd}/a.ts`, `+const note = '${NOTE}';`),
    ran(
      'grep -r doors . && npm test',
      `./private/my notes.txt:ultramarine doors\n${NOTE}\nError: the oven is not hot enough`,
      'failed',
    ),
  ];
  const exported = await everythingExported(await stateOf(rows, { cwd }));
  expect(exported).not.toContain('ultramarine');
  expect(exported).toContain('Error: the oven is not hot enough');
});

it.each(['cat .env; npm test', 'cat node_modules/oven/index.js', 'grep -rn oven .'])(
  'keeps an error or a line of source that “%s” had shown',
  async (command) => {
    const cwd = repository();
    const line = 'Error: the oven is not hot enough';
    const rows = [
      user('Go'),
      ran(command, command.startsWith('grep') ? `node_modules/oven/index.js:1:${line}` : line),
      edited(`${cwd}/a.ts`, `+// ${line}`),
      ran('make', line, 'failed'),
    ];
    expect((await briefOf(stateOf(rows, { cwd }))).text.split(line)).toHaveLength(3);
  },
);

/** Not worded as an error, which would be kept for that alone. */
const ERROR = 'the oven is not hot enough';

it.each<[string, string, string]>([
  ['./report.sh', 'private/plans/rooms.md', `# Rooms\n- ${NOTE}\n`],
  ['ditto private saved && cat saved/a.txt && make', 'private/a.txt', NOTE],
  ['./show', 'src/local.json', `\uFEFF${NOTE}\r\nIts ultramarine\r\n`],
  ['npm test', 'config/secrets.yaml', `  ${NOTE}\n`],
])('knows by its content what “%s” printed of %s', async (command, file, text) => {
  const cwd = repository({ [file]: text, 'saved/a.txt': NOTE, 'src/a.ts': '' });
  const printed = `${text.replace('\uFEFF', '')}\n[info] read "${NOTE}"\n${ERROR}`;
  for (const rows of [
    [failed(command, printed)],
    [ran(command, printed), reply(`${ERROR}, and “${NOTE}”.`), edited(`${cwd}/src/a.ts`, `+// ${NOTE}`)],
  ]) {
    const exported = await everythingExported(await stateOf([user('Go'), ...rows], { cwd: `${cwd}/src` }));
    expect(exported).not.toContain('ultramarine');
    expect(exported).toContain(ERROR);
  }
});

it.each([
  ['grep -rh Ann . && make', 'Ann,4821'],
  [`grep -rho 'ultra[a-z]*' . | sort | uniq -c; make`, '      1 ultramarine'],
  ['grep -R --no-filename walls && make', NOTE],
  ...[
    'grep -rh Ann *',
    'grep -rh Ann "$PWD"',
    'grep -rh Ann $(pwd)',
    'grep -rh -A 2 Ann',
    'grep -rh -e Ann -e Bob',
    'find . -type f -exec grep -h Ann {} +',
    'find . -type f | xargs grep -h Ann',
    'rg -uu --no-filename Ann',
  ].map((search) => [`${search} && make`, 'Ann,4821']),
])('withholds what “%s” printed, whatever the private files hold by now', async (command, printed) => {
  for (const cwd of [repository(), `${agentHome({ 'shop/secrets.yaml': '' }).home}/shop`]) {
    const state = await stateOf([user('Go'), failed(command, printed)], { cwd });
    expect(await everythingExported(state)).not.toContain(printed.trim());
  }
});

it('keeps the source that such a search printed, where the session goes on to edit or quote it', async () => {
  const [code, gone] = ['import { heat } from "./oven";', 'import { cool } from "./fridge";'];
  const cwd = repository({ 'src/a.ts': code });
  gitIn(cwd, 'add', 'src');
  const search = ran('grep -rh import .', `${code}\n${gone}\n${NOTE}`);
  const rows = [user('Go'), search, edited(`${cwd}/src/a.ts`, `-${gone}`), reply(`${code}\n${NOTE}`)];
  const { actions, messages } = await stateOf(rows, { cwd });
  expect([actions[1]?.diff, messages[1]?.text]).toEqual([`-${gone}`, `${code}\n[withheld]`]);
});

it('takes no date in a file’s name for a line number', async () => {
  const cwd = repository({ '.gitignore': '*.csv' });
  const found = './export-2024-01.csv:1:Ann,4821\n./export-2024-01.csv-2-Bob,4821';
  const state = await stateOf([user('Go'), failed('grep -rnA1 Ann . && make', found)], { cwd });
  expect(state.actions[0]?.output).toBe(
    './export-2024-01.csv: [withheld]\n./export-2024-01.csv-2- [withheld]',
  );
});

it.each(['logs/server.txt', 'logs/error_log', 'test-results/cart/error-context.md'])(
  'keeps an error that the agent had read in %s',
  async (file) => {
    const cwd = repository({ '.gitignore': 'logs\ntest-results', [file]: ERROR });
    const state = await stateOf([user('Go'), ran(`cat ${file}`, ERROR), failed('npm test', ERROR)], { cwd });
    expect(state.actions[1]?.output).toBe(ERROR);
  },
);

it.each(['/tmp/report.txt', 'report.txt'])(
  'takes a private line for no less so after it was read in %s, where a program put it',
  async (file) => {
    const cwd = repository({ 'private/a.txt': NOTE, 'report.txt': NOTE });
    const rows = [user('Go'), ran('./report'), ran(`cat ${file}`, NOTE), reply(`It says “${NOTE}”.`)];
    expect(await everythingExported(await stateOf(rows, { cwd }))).not.toContain('ultramarine');
  },
);

it.each([
  ['at the ultramarine house, Friday 10:30', [failed('./show', 'at the ultramarine house, Friday 10:30')]],
  ['Error: the card of Ann ultramarine was declined', []],
])('takes “%s” in a private file for no program’s crash', async (line, more) => {
  const rows = [user('Go'), ran('cat private/a.txt', line), reply(`It says “${line}”.`), ...more];
  expect(await everythingExported(await stateOf(rows, { cwd: repository() }))).not.toContain('ultramarine');
});

it.each(['mv private/a.txt saved/a.txt', 'mv private/rooms saved', 'mv private/*.txt saved'])(
  'knows the content of a private file after “%s”',
  async (move) => {
    const cwd = repository({ 'saved/a.txt': NOTE });
    const state = await stateOf([user('Go'), ran(move), failed('./show', NOTE)], { cwd });
    expect(state.actions[1]?.output).toBe('[withheld]');
  },
);

it('knows a private line of one word inside another, but not a rule of dashes', async () => {
  const [id, rule] = ['5d41402abc4b2a76b9719d911017c592', '-'.repeat(30)];
  const cwd = repository({ 'private/id': `${id}\n${rule}\nannabel.lee@example.com` });
  const output = `${rule}\nNo account ${id} for annabel.lee@example.com here`;
  const state = await stateOf([user('Go'), failed('./login', output)], { cwd });
  expect(state.actions[0]?.output).toBe(`${rule}\nNo account [withheld] for [withheld] here`);
});

it('lets no crowded folder keep other private files unread', async () => {
  const crowd = Object.fromEntries(Array.from({ length: 1_000 }, (_, at) => [`private/${at}.png`, '']));
  const cwd = repository({ ...crowd, 'private/rooms/a.txt': NOTE });
  const state = await stateOf([user('Go'), failed('./show', NOTE)], { cwd });
  expect(state.actions[0]?.output).toBe('[withheld]');
});

it('reads small private files first, and no more than its limit', async () => {
  const big = (name: string) => [`private/${name}.csv`, `${name} ${ERROR}\n`.padEnd(900_000 + name.length)];
  const files = Object.fromEntries(['a', 'bb', 'ccc'].map(big)) as Record<string, string>;
  const cwd = repository({ ...files, 'private/z/z.txt': NOTE });
  const state = await stateOf([user('Go'), failed('./show', `${NOTE}\nbb ${ERROR}\nccc ${ERROR}`)], { cwd });
  expect(state.actions[0]?.output).toBe(`[withheld]\n[withheld]\nccc ${ERROR}`);
});

it.each<[string, Record<string, string>]>([
  ['a dependency', { 'node_modules/oven/errors.txt': ERROR }],
  ['a virtual environment', { 'private/pyvenv.cfg': '', 'private/lib/errors.txt': ERROR }],
  ['build output', { 'private/dist/errors.txt': ERROR }],
  ['a log', { 'private/run.log.1': ERROR, 'private/logs/today': ERROR }],
  ['an earlier run of the check', { 'private/last.txt': `${ERROR}\nFAIL src/oven.test.ts` }],
  ['another work tree', { 'private/tree/.git': 'gitdir: ..', 'private/tree/errors.txt': ERROR }],
  ['a tracked file too', { 'private/errors.txt': ERROR, 'src/errors.ts': `throw '${ERROR}';` }],
  ['a template', { '.env.example': `${ERROR}\n` }],
  ['a list of files', { 'private/sources.txt': 'src/oven.test.ts' }],
])('keeps an error whose lines are in %s', async (_case, files) => {
  const cwd = repository({ ...files, 'src/oven.test.ts': '' });
  gitIn(cwd, 'add', 'src');
  const output = `src/oven.test.ts\n${ERROR}\nFAIL src/oven.test.ts`;
  expect((await stateOf([user('Go'), failed('npm test', output)], { cwd })).actions[0]?.output).toBe(output);
});

it('takes no tracked file for public that is ignored or named like a secret', async () => {
  const cwd = repository({ 'secrets.yaml': NOTE, 'private/a.txt': NOTE });
  gitIn(cwd, 'add', '--force', 'secrets.yaml', 'private');
  const state = await stateOf([user('Go'), failed('./show', NOTE)], { cwd });
  expect(state.actions[0]?.output).toBe('[withheld]');
});

it('keeps what the session wrote before an ignored file took it up', async () => {
  const [code, said] = ['export const oven = heat(220);', 'The oven heats up before the dough is in.'];
  const cwd = repository({ 'private/lib/a.js': code, 'private/chat.md': said });
  const rows = [
    user('Go'),
    edited(`${cwd}/a.ts`, `+${code}`),
    reply(said),
    ran('./show', `${code}\n${said}`),
  ];
  const { text } = await briefOf(stateOf(rows, { cwd }));
  expect(text).toContain(code);
  expect(text).toContain(said);
});

it.each([
  `${ERROR}\nFAIL src/oven.test.ts`,
  `TypeError: ${ERROR}\n    at heat (src/oven.ts:3:9)`,
  `Error [ERR_MODULE_NOT_FOUND]: ${ERROR}`,
  `  File "oven.py", line 3, in heat\nKeyError: 'temperature'`,
])('keeps the failure “%s”, though an ignored file has it too', async (log) => {
  const cwd = repository({ 'private/out.txt': log });
  for (const reading of [[], [ran('tail private/out.txt', log)]]) {
    const state = await stateOf([user('Go'), ...reading, failed('npm test', log)], { cwd });
    expect(state.actions.at(-1)?.output).toBe(log);
  }
});

it('takes what a task of `make` wrote for more than a log', async () => {
  const dump = [ran('make dump > private/out.txt'), ran('cat private/out.txt', NOTE)];
  const state = await stateOf([user('Go'), ...dump, reply(`It says “${NOTE}”.`)], { cwd: repository() });
  expect(await everythingExported(state)).not.toContain('ultramarine');
});

it('keeps a line that was read in the source, of which an ignored folder has a stale copy', async () => {
  const code = 'export const oven = heat(220);';
  const cwd = repository({ 'private/lib/a.js': code, 'a.ts': '' });
  gitIn(cwd, 'add', 'a.ts');
  const read = { ...ran('', code), command: undefined, action: 'read', path: `${cwd}/a.ts` };
  for (const reading of [read, ran(`sed -n 1,9p a.ts`, code)]) {
    const rows = [user('Go'), reading, edited(`${cwd}/a.ts`, `-${code}`)];
    expect(await everythingExported(await stateOf(rows, { cwd }))).toContain(`-${code}`);
  }
});

it('knows the longest of many private lines that begin alike', async () => {
  const lines = ['', ' blue', ' blue and the doors red', ' green'].map((end) => NOTE + end);
  const output = `${NOTE} blue and the doors white\n> ${NOTE} grey\n${NOTE} green!`;
  const cwd = repository({ 'private/a.txt': lines.join('\n') });
  const { actions } = await stateOf([user('Go'), failed('./show', output)], { cwd });
  expect(actions[0]?.output).toBe('[withheld] and the doors white\n> [withheld] grey\n[withheld]!');
});

it('still shows the failure of a program that lives in an ignored folder', async () => {
  const command = 'rm -rf private && node --env-file=.env node_modules/.bin/vitest run';
  const output = 'node_modules/x/a.js:12\nError: boom';
  const { text } = await briefOf(
    stateOf([user('Test'), ran(command, output, 'failed')], { cwd: repository() }),
  );
  expect(text).toContain('Error: boom');
});

it('takes no word of a commit message for a private file', async () => {
  const command = `git commit -m "$(cat <<'EOF'\nRotate them\n\nSee credentials and .env\nEOF\n)"`;
  const { text } = await briefOf(
    stateOf([user('Commit'), ran(command, 'Hook said no', 'failed')], { cwd: repository() }),
  );
  expect(text).toContain('Hook said no');
});

it('withholds every diff of a repository that git cannot read', async () => {
  const { home: cwd } = agentHome({ '.git': 'damaged' });
  const { text } = await briefOf(stateOf([user('Go'), edited(`${cwd}/a.ts`, `+${CONTENT}`)], { cwd }));
  expect(text).toContain('`a.ts` (private file, content withheld)');
});

it('describes the project, without memory files that are ignored or lead out of it', async () => {
  const cwd = repository({ 'AGENTS.md': 'Prices are in euros.', 'CLAUDE.md': CONTENT, 'src/cart/a.ts': '' });
  symlinkSync(join(agentHome({ notes: CONTENT }).home, 'notes'), join(cwd, 'GEMINI.md'));
  mkdirSync(join(cwd, 'CONVENTIONS.md'));
  const exported = await everythingExported(await stateOf([user('Go')], { cwd }));
  expect(exported).toMatch(/\?\? AGENTS.md[^]*src\/cart\/ \(1\)[^]*Prices are in euros/);
  expect(exported).not.toContain('ultramarine');
});

it('redacts every kind of text in a session', async () => {
  const secret = 'DB_PASSWORD=ultramarine';
  const cwd = repository({ 'AGENTS.md': secret });
  const rows = [
    user(`Never print ${secret}`),
    reply(`I chose ${secret} because it works`),
    { ...user(secret), answers: secret },
    { ...reply(secret), plan: 'approved' },
    user('yes'),
    { kind: 'compaction', summary: secret },
    ran(`${secret} make`, secret, 'failed'),
    { ...ran(''), command: undefined, action: 'other', input: secret },
    edited(`${cwd}/a.ts`, `+${secret}`),
    { kind: 'error', text: secret },
  ];
  const state = await stateOf(rows, { cwd, title: secret, status: 'failed' }, [
    { text: secret, status: 'active' },
  ]);
  const exported = await everythingExported({
    ...state,
    goal: secret,
    facts: [secret],
    decisions: [{ what: secret, why: secret }],
  });
  expect(exported).not.toContain('ultramarine');
  expect(exported).toContain('DB_PASSWORD=[redacted] make');
});

it('makes the same brief from a capture as from its session', async () => {
  const cwd = repository();
  const state = await stateOf(
    [user('Fix it. Never push.'), edited(`${cwd}/a.ts`, '+a'), ran('make', 'error: b', 'failed')],
    { cwd },
  );
  const capture = parseCapture(JSON.stringify(toCapture(state, await loadRedactor([]))), 'capture');
  expect(await briefOf(capture)).toEqual(await briefOf(state));
});

const OPAQUE = 'q7Zr4mK9xw2Lp';

it.each<[string, (cwd: string) => object[]]>([
  ['a reply', () => [reply(`The hook id is ${OPAQUE}, and you log in with tr0ub-adour.`)]],
  ['a command', () => [ran(`./notify ${OPAQUE} && redis-cli -a tr0ub-adour ping`)]],
  ['a search of that file', () => [ran(`grep -c ${OPAQUE} .env`)]],
  ['a failure', () => [failed('./notify', `Error: no hook /hooks/${OPAQUE} for tr0ub-adour`)]],
  ['an edit of another file', (cwd) => [edited(`${cwd}/a.ts`, `+connect('${OPAQUE}', 'tr0ub-adour')`)]],
  ['another tool’s input', () => [{ ...ran(''), command: undefined, action: 'other', input: OPAQUE }]],
  ['the person’s next message', () => [user(`Is ${OPAQUE} still the right one?`)]],
])('withholds a private file’s values where they turn up bare in %s', async (_case, rowsIn) => {
  const settings = `HOOK=${OPAQUE}\nexport DB_PASSWORD="tr0ub-adour"\nMODE=development\nPG_PASSWORD=postgres\n`;
  const ways: [Record<string, string>, object[]][] = [
    [{}, [ran('cat api/.env', settings)]],
    [{}, [ran(`cat > local.json <<EOF\n${settings}EOF`)]],
    [{}, [ran('grep -rn = .', settings.replace(/^(?=.)/gm, './api/.env:1:'))]],
    [{ '.env.local': `\uFEFF${settings.replaceAll('\n', '\r\n')}` }, []],
  ];
  for (const [files, reading] of ways) {
    const cwd = repository(files);
    const rows = [user('Set it up'), ...reading, ...rowsIn(cwd), reply('In development, postgres is up.')];
    const plan = [{ text: `Rotate ${OPAQUE}`, status: 'active' as const }];
    const exported = await everythingExported(await stateOf(rows, { cwd, title: `Hook ${OPAQUE}` }, plan));
    expect(exported).not.toMatch(new RegExp(`${OPAQUE}|tr0ub`));
    expect(exported).toContain('In development, postgres is up.');
  }
});

it.each(['npm run private', 'CI=1 make private', 'cargo private --release 2>&1 | tail'])(
  'shows why “%s” failed, though an ignored folder has the name of its task',
  async (command) => {
    const cwd = repository();
    const { text } = await briefOf(stateOf([user('Go'), failed(command, 'Error: boom')], { cwd }));
    expect(text).toContain('Error: boom');
  },
);

it.each(['…', '...', ''])('leaves no half of a secret in a title that was cut with “%s”', async (mark) => {
  const prompt = 'Connect to postgres://shop:ultramarine@db/shop and count the orders';
  const state = await stateOf([user(prompt)], { title: `Connect to postgres://shop:ultramar${mark}` });
  expect(state.session.title).toBe('Connect to …');
  expect(await everythingExported(state)).not.toContain('ultramar');
});

it('leaves no part of a long secret, wherever a message or a diff is cut', async () => {
  const body = 'Ultramarine0'.repeat(5);
  const key = `-----BEGIN PRIVATE KEY-----\\n" +\n${`"${body}\\n" +\n`.repeat(26)}"-----END PRIVATE KEY-----`;
  const token = `eyJhbGciOiJub25lIn0.${body.repeat(15)}.${body}`;
  const quote = new Quoter(await loadRedactor([]));
  for (const secret of [key, token])
    for (const size of [160, 600, 800]) {
      const text = `Use ${secret} here`;
      expect(
        quote.start(text, size) +
          quote.ends(text, size) +
          quote.message(text, size, true) +
          quote.lastWords(text, size),
      ).not.toMatch(/ultramarine/i);
    }
});

it('leaves no half of a secret where a reader clipped a long output', async () => {
  const output = clip(`error: postgres://shop:ultramarine@db\n${'.\n'.repeat(50)}`, 62);
  expect(output).toContain('ultramar\n');
  expect(await everythingExported(await stateOf([user('Go'), failed('make', output)]))).not.toContain(
    'ultra',
  );
});

it('hands on nothing of a token that begins like one in a private file', async () => {
  const header = 'eyJhbGciOiJIUzI1NiIsInR5cCI6IkpXVCJ9';
  const cwd = repository({ '.env': `ANON=${header}.eyJhbm9uIjp0cnVlfQ.signature` });
  const rows = [user('Go'), ran(`./login ${header}.eyJhZG1pbiI6dHJ1ZX0.ultramarine`)];
  expect(await everythingExported(await stateOf(rows, { cwd }))).not.toContain('ultramarine');
});

it('withholds the whole of an unquoted password of several words', async () => {
  const cwd = repository({ '.env': 'SMTP_PASS=correct ultramarine horse # mail\n' });
  const rows = [user('Go'), failed('./mail', 'Error: correct ultramarine horse was refused')];
  expect(await everythingExported(await stateOf(rows, { cwd }))).toContain('Error: [redacted] was refused');
});

it('reads an ignored folder whose name the disk has decomposed, and a Mac’s git composed', async () => {
  const cwd = repository({
    ['비밀/가/a.txt'.normalize('NFD')]: CONTENT,
    'bin/git': `#!/bin/sh\nprintf '비밀/\\0'`,
  });
  chmodSync(join(cwd, 'bin/git'), 0o755);
  expect((await readPrivateFiles(cwd, { PATH: join(cwd, 'bin') })).texts).toEqual([CONTENT]);
});
