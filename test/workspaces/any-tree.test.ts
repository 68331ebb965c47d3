import * as fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { workTree } from './work-tree.ts';
import { FUZZ } from '../support/reader-properties.ts';

// Few names, so that files, links and folders often take each other's places. One is not UTF-8.
const NAMES = ['a', 'b', 'a b\n"', '-\xed\x95\x9c*', ...(process.platform === 'linux' ? ['\xff'] : [])];
const path = fc.array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 3 });
const content = fc.oneof(fc.constantFrom('', 'one\r\ntwo\n', '$Id$\n'), fc.uint8Array({ maxLength: 20 }));
const plainEdit = fc.oneof(
  { weight: 5, arbitrary: fc.record({ path, content, mode: fc.constantFrom(0o644, 0o755, 0o600, 0o444) }) },
  fc.record({ path, link: fc.constantFrom('a', '..', '../b', 'nowhere') }),
  fc.record({ path, remove: fc.constant(true) }),
  fc.record({ path: fc.constant(['.gitattributes']), content: fc.constant('* text eol=crlf ident') }),
);
const anyEdit = fc.oneof(
  { weight: 6, arbitrary: plainEdit },
  fc.record({ path, folder: fc.constantFrom(0o755, 0o700) }),
  fc.record({ path, repository: fc.constant(true) }),
  fc.record({
    path: fc.constantFrom(['.gitignore'], ['a', '.gitignore']),
    content: fc.constantFrom('a', 'b', 'b/', '/a/b', '*', '*\n!a', ''),
  }),
);

type Edit = { path: readonly string[] } & Partial<{
  content: string | Uint8Array;
  mode: number;
  link: string;
  folder: number;
  repository: boolean;
}>;

function edit(root: string, edits: Edit[]) {
  for (const { path, content, mode = 0o644, link, folder, repository } of edits) {
    const at = (names: readonly string[]) => Buffer.from([root, ...names].join('/'), 'latin1');
    for (let depth = 1; depth < path.length; depth++) {
      const above = at(path.slice(0, depth));
      const stats = fs.lstatSync(above, { throwIfNoEntry: false });
      if (stats?.isDirectory()) continue;
      if (stats) fs.unlinkSync(above);
      fs.mkdirSync(above);
    }
    clear(at(path));
    if (content !== undefined) fs.writeFileSync(at(path), content, { mode });
    if (link) fs.symlinkSync(link, at(path));
    if (folder) fs.mkdirSync(at(path), folder);
    if (repository) {
      for (const part of ['objects', 'refs']) fs.mkdirSync(at([...path, '.git', part]), { recursive: true });
      fs.writeFileSync(at([...path, '.git', 'HEAD']), 'ref: refs/heads/main\n');
    }
  }
}

function clear(path: Buffer) {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && fs.unlinkSync(path);
  for (const name of fs.readdirSync(path, 'buffer')) clear(Buffer.concat([path, Buffer.from('/'), name]));
  fs.rmdirSync(path);
}

const numRuns = Number(process.env.PICKLE_PROPERTY_RUNS ?? 50);
const edits = (one: fc.Arbitrary<Edit>) => fc.array(one, { maxLength: 14, size: 'max' });

async function changedTree(first: Edit[], tracked: boolean, second: Edit[]) {
  const tree = workTree();
  edit(tree.root, first);
  try {
    if (tracked) tree.git('add', '--ignore-errors', '.');
  } catch {
    // A nested repository has no commit to add.
  }
  const past = tree.picture();
  await tree.snapshots.take(tree.root, 'turn');
  edit(tree.root, second);
  return { ...tree, past, present: tree.picture() };
}

test('restore then undo returns any tree byte for byte', () =>
  fc.assert(
    fc.asyncProperty(edits(anyEdit), fc.boolean(), edits(anyEdit), async (...history) => {
      const { snapshots, root, picture, present } = await changedTree(...history);
      await snapshots.restore(root, 'turn');
      expect(await snapshots.undo()).toMatchObject({ kept: [], savedEdits: false });
      expect(picture()).toEqual(present);
    }),
    { seed: FUZZ.seed, numRuns },
  ));

test('with nothing ignored, a restore returns every file and link, as its preview said', () =>
  fc.assert(
    fc.asyncProperty(edits(plainEdit), fc.boolean(), edits(plainEdit), async (...history) => {
      const { snapshots, root, picture, past, present } = await changedTree(...history);
      const { changes } = await snapshots.preview(root, 'turn');
      expect(picture()).toEqual(present);
      expect(await snapshots.restore(root, 'turn')).toEqual({ changes, kept: [] });
      const files = (all: object) => Object.entries(all).filter(([, what]) => !what.startsWith('folder'));
      expect(files(picture()).sort()).toEqual(files(past).sort());
    }),
    { seed: FUZZ.seed, numRuns },
  ));
