// What the person saves beside a Pickle's call stays theirs, however alike the names are.
import { randomBytes } from 'node:crypto';
import { mkdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ActionRow, Row } from '../../electron/api/model/session.ts';
import { historyOf } from '../../electron/workspaces/review/history.ts';
import { ownerOf } from '../../electron/workspaces/snapshots/changes/claims.ts';
import { alteredFiles } from '../../electron/workspaces/snapshots/changes/explained.ts';
import { reachOf } from '../../electron/workspaces/snapshots/changes/reach.ts';
import { workTree } from './work-tree.ts';

async function inTurn() {
  const tree = workTree({
    'src/index.ts': 'old\n',
    'src/mine.ts': 'a\n',
    'lib/util.ts': 'u\n',
    'a.ts': 'a\n',
  });
  tree.commit();
  const { root, snapshots } = tree;
  await snapshots.files.take(root, { key: 'turn', owner: 'pickle' });
  async function call(facts: Partial<ActionRow>, work: () => void, late?: { since: number }) {
    const row = { action: facts.path ? 'edit' : 'command', ...facts } as ActionRow;
    const told = late && { ...late, diffs: row.diff, alters: alteredFiles(row, root) };
    if (late) work();
    const end = await snapshots.files.record(root, { owner: 'pickle', reach: reachOf(row)!, ...told });
    if (!late) work();
    await end();
  }
  const claimed = async () => (await snapshots.preview(root, 'turn'))!.changes.map(({ path }) => path).sort();
  return { ...tree, call, claimed };
}

/** A time after the last write, which the next snapshot is sure to see as past. */
async function afterWrites() {
  const since = Date.now() + 20;
  await expect.poll(Date.now).toBeGreaterThan(since + 200);
  return { since };
}

test('an edit that is announced late takes only its own file, and no new file that it merely changed', async () => {
  const { call, claimed, write, at, home, root } = await inTurn();
  symlinkSync(root, join(home, 'link'));
  write({ 'lib/index.ts': 'mine\n', 'notes.ts': 'mine\nold\n' });
  const [late, diff] = [await afterWrites(), '-old\n+new'];
  await call({ path: join(home, 'link/src/index.ts'), diff }, () => write({ 'src/index.ts': 'new\n' }), late);
  await call({ path: at('notes.ts'), diff }, () => write({ 'notes.ts': 'mine\nnew\n' }), late);
  await call({ path: at('made.ts'), diff: '+made' }, () => write({ 'made.ts': 'made, formatted\n' }), late);
  expect(await claimed()).toEqual(['made.ts', 'src/index.ts']);
});

test('a late patch keeps the file that it moved, and a new one named like one that it changed', async () => {
  const { call, claimed, write, at } = await inTurn();
  const diff = [
    '@@ Update File: src/index.ts\n-old\n+new',
    '@@ Add File: lib/index.ts\n+made',
    '@@ Update File: a.ts\n@@ Move to: lib/a.ts\n-a\n+b',
  ].join('\n');
  const paths = ['src/index.ts', 'lib/index.ts', 'a.ts', 'lib/a.ts'].map((path) => at(path));
  const patch = () => {
    renameSync(at('a.ts'), at('lib/a.ts'));
    write({ 'src/index.ts': 'new\n', 'lib/index.ts': 'formatted\n', 'lib/a.ts': 'b\nkept\n' });
  };
  await call({ path: paths[0], paths, diff }, patch, await afterWrites());
  expect(await claimed()).toEqual(['a.ts', 'lib/a.ts', 'lib/index.ts', 'src/index.ts']);
});

test('a late command that names a folder takes what it moved, and not what was saved there before', async () => {
  const { call, claimed, write, at } = await inTurn();
  write({ 'src/mine.ts': 'mine\n', 'src/new.ts': 'mine too\n' });
  const late = await afterWrites();
  await call({ command: 'mv lib src' }, () => renameSync(at('lib'), at('src/lib')), late);
  expect(await claimed()).toEqual(['lib/util.ts', 'src/lib/util.ts']);
});

test('naming a folder, or something called like the project, claims no edit within it', async () => {
  const { call, claimed, write, at } = await inTurn();
  await call({ command: 'rm -f shop && go test ./...' }, () =>
    write({ 'lib/util.ts': 'mine\n', 'b.ts': 'b' }),
  );
  await call({ command: 'mv a.ts src && npm test' }, () => {
    renameSync(at('a.ts'), at('src/a.ts'));
    write({ 'src/mine.ts': 'mine\n' });
  });
  await call({ command: 'cp ../index.ts src' }, () =>
    write({ 'src/index.ts': 'copy\n', 'index.ts': 'mine' }),
  );
  expect(await claimed()).toEqual(['a.ts', 'src/a.ts', 'src/index.ts']);
});

test('what an editor keeps beside a file is a command’s only if it names it', async () => {
  const { call, claimed, write } = await inTurn();
  const files = ['src/.mine.ts.swp', '.a.ts.swo', '.#a.ts', '#a.ts#', 'a.ts~', 'named~', 'movie.swp'];
  await call({ command: './build > named~' }, () =>
    write(Object.fromEntries(files.map((path) => [path, 'x']))),
  );
  expect(await claimed()).toEqual(['movie.swp', 'named~']);
});

test('a rewind brings back an editor’s file that a command cleaned away, and none that the editor removed', async () => {
  const { call, claimed, write, remove } = await inTurn();
  write({ '#a.ts#': 'not saved', '.a.ts.swp': 'open' });
  await call({ command: './build' }, () => remove('.a.ts.swp'));
  await call({ command: 'git clean -fd' }, () => {
    remove('#a.ts#');
    write({ '.b.ts.swp': 'open' });
  });
  expect(await claimed()).toEqual(['#a.ts#']);
});

test('a command names a file in any spelling that a Mac finds it by', async () => {
  const { call, claimed, write, remove, at, root } = await inTurn();
  // By this we know a disk that ignores case.
  mkdirSync(at('.GIT'), { recursive: true });
  await call({ command: `echo b | tee A.ts ${'가격.md'.normalize('NFD')}; mv Lib ..` }, () => {
    write({ 'a.ts': 'b\n', '가격.md': 'b\n' });
    remove('lib');
  });
  expect(await claimed()).toEqual(['a.ts', 'lib/util.ts', '가격.md']);

  const script = { owner: 'pickle', reach: reachOf({ action: 'command', command: './x' } as ActionRow)! };
  const change = { path: 'a.ts', before: null, after: null };
  expect(ownerOf(root, change, [script], () => [at('A.ts')])).toBeUndefined();
});

test.runIf(process.platform === 'linux')('where case counts, A.ts does not name a.ts', async () => {
  const { call, claimed, write, at, root, snapshots } = await inTurn();
  await call({ command: 'echo b > A.ts; mv x Lib' }, () =>
    write({ 'A.ts': 'b\n', 'a.ts': 'mine\n', 'lib/new.ts': 'mine\n' }),
  );
  expect(await claimed()).toEqual(['A.ts']);

  // An edit that slipped past the snapshots is listed from the transcript.
  const rows = [
    { kind: 'user', id: 'go', text: 'Go' },
    { kind: 'action', action: 'edit', outcome: 'ok', path: at('a.ts'), diff: '-a\n+mine' },
  ] as Row[];
  const subject = { id: 'pickle', cwd: root, rows, receipts: { turn: 'go' }, createdAt: 0 };
  const history = await snapshots.files.read(root, (vault) => historyOf(subject, root, String, vault));
  expect([...history!.files.keys()]).toEqual(['A.ts', 'a.ts']);
});

test('a large file that keeps changing is not copied again and again between calls', async () => {
  const { root, write, snapshots } = await inTurn();
  const { files } = snapshots;
  const bytesAfterChange = async () => {
    write({ 'dev.sqlite': randomBytes(9 * 2 ** 20) });
    await files.takeBetweenCalls(root);
    return statSync(files.fileFor(root)).size;
  };
  const sizes = [await bytesAfterChange(), await bytesAfterChange(), await bytesAfterChange()];
  expect(sizes[1]).toBeGreaterThan(sizes[0]);
  expect(sizes[2]).toBe(sizes[1]);
});
