// What becomes of the person's index when a commit is made past it. Nothing that only the index holds is replaced.
import { setTimeout as pause } from 'node:timers/promises';
import { Refusal } from '../../api/language.ts';
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { type Errand, runAsPerson } from '../as-person.ts';
import { git } from '../git.ts';
import { liesBetween, mergeTexts } from '../line-edits.ts';
import { readable, type TreePath } from '../snapshots/entry.ts';

const RAW_CHANGE = /:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;
const STAGED = /(\S) (\d+) (\w+) \d\t([^\0]*)\0/g;
const NO_MODE = '000000';
/** An editor's git holds the index for a moment after every commit. */
const LOCK_TRIES = 10;
const LOCK_PAUSE_MS = 200;

/** A path in a tree or an index. With `NO_MODE`, it is not there. */
export interface GitEntry {
  mode: string;
  id: string;
}

type Entries = Map<TreePath, GitEntry>;
/** `tag` is that of `git ls-files -v`. */
type Index = Map<TreePath, GitEntry & { tag: string }>;
type TreeChanges = Map<TreePath, { before: GitEntry; after: GitEntry }>;

/** The staged file with the Pickle's later edits made in it too, as it would be in the work tree. Null is no file. */
export type CatchUp = (
  path: TreePath,
  staged: { mode: string; bytes: Buffer } | undefined,
) => Promise<Buffer | null | undefined>;

function isSame(a: GitEntry, b: GitEntry): boolean {
  return a.mode === b.mode && a.id === b.id;
}

function nothingLike({ id }: GitEntry): GitEntry {
  return { mode: NO_MODE, id: '0'.repeat(id.length) };
}

export function listOf(lines: readonly string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1');
}

/** For `git update-index -z --index-info`. */
export function indexInfo(entries: Entries): Buffer {
  return listOf([...entries].map(([path, { mode, id }]) => `${mode} ${id}\t${path}`));
}

export async function orRefuse(
  args: string[],
  errand: Errand,
  options?: Parameters<typeof runAsPerson>[2],
): Promise<string> {
  const { ok, output, stdout } = await runAsPerson(['git', ...args], errand, options);
  if (!ok) throw new Refusal('Nothing was committed: {{cause}}', { cause: output.split('\n')[0] ?? '' });
  return stdout.trim();
}

function saveBlob(bytes: Buffer, errand: Errand, ...options: string[]): Promise<string> {
  return orRefuse(['hash-object', '-w', '--stdin', ...options], errand, { input: bytes });
}

/** Converts bytes from the work tree as `git add` would, which leaves CRLF in a file that is `stored` with it. */
export async function saveConverted(
  bytes: Buffer,
  path: TreePath,
  stored: GitEntry | undefined,
  errand: Errand,
): Promise<string> {
  const id = await saveBlob(bytes, errand, `--path=${readable(path)}`);
  if (!stored || !bytes.includes('\r\n') || !(await bytesOf(stored, errand)).includes('\r\n')) return id;
  // Bytes that a filter changed as well must never be stored as they are.
  const converted = (await bytesOf({ ...stored, id }, errand)).toString('latin1');
  const onlyLostReturns = converted === bytes.toString('latin1').replaceAll('\r\n', '\n');
  return onlyLostReturns ? saveBlob(bytes, errand, '--no-filters') : id;
}

function bytesOf({ mode, id }: GitEntry, { cwd, env }: Errand): Promise<Buffer> {
  return mode === NO_MODE ? Promise.resolve(Buffer.alloc(0)) : git(cwd, env, ['cat-file', 'blob', id]);
}

export async function readIndex({ cwd, env }: Errand): Promise<{ listing: Buffer; index: Index }> {
  const listing = await git(cwd, env, ['ls-files', '-z', '-v', '--stage']);
  const index: Index = new Map();
  for (const [, tag = '', mode = '', id = '', path = ''] of listing.toString('latin1').matchAll(STAGED))
    index.set(path, { tag, mode, id });
  return { listing, index };
}

export async function changesBetween(from: string, to: string, { cwd, env }: Errand): Promise<TreeChanges> {
  const raw = (await git(cwd, env, ['diff-tree', '-r', '-z', from, to, '--'])).toString('latin1');
  const changes: TreeChanges = new Map();
  for (const [, oldMode = '', mode = '', oldId = '', id = '', path = ''] of raw.matchAll(RAW_CHANGE))
    changes.set(path, { before: { mode: oldMode, id: oldId }, after: { mode, id } });
  return changes;
}

/** Git would pass over the edits to such a file, commit it as deleted, or forget its conflict. */
export function refuseIfMarked(index: Index, paths: Iterable<TreePath>): void {
  for (const name of paths) {
    const [tag, path] = [index.get(name)?.tag ?? 'H', readable(name)];
    if (tag === 'M') throw new Refusal('{{path}} has a conflict. Resolve it first.', { path });
    if (tag !== 'H') {
      const mark = tag === 'h' ? 'assume-unchanged' : 'skip-worktree';
      throw new Refusal('{{path}} is marked {{mark}} in git. Leave it out, or remove the mark.', {
        path,
        mark,
      });
    }
  }
}

/** What is staged on `base`, moved onto `next`. Undefined where both changed the same lines. */
async function moved(
  base: GitEntry,
  staged: GitEntry,
  next: GitEntry,
  errand: Errand,
): Promise<GitEntry | undefined> {
  if (isSame(staged, base) || isSame(staged, next)) return next;
  if (isSame(base, next)) return staged;
  if (staged.mode === NO_MODE || next.mode === NO_MODE) return undefined;
  const mode = staged.mode === (base.mode === NO_MODE ? GIT_MODE.plain : base.mode) ? next.mode : staged.mode;
  if (staged.id === base.id || staged.id === next.id) return { mode, id: next.id };
  const all = await Promise.all([base, staged, next].map((entry) => bytesOf(entry, errand))).catch(() => []);
  if (all.length === 0) return undefined;
  const texts = all.map((bytes) => bytes.toString('latin1')) as [string, string, string];
  if (liesBetween(...texts)) return { mode, id: next.id };
  const merged = texts.some((text) => text.includes('\0')) ? undefined : mergeTexts(...texts);
  return merged === undefined
    ? undefined
    : { mode, id: await saveBlob(Buffer.from(merged, 'latin1'), errand) };
}

/** The entries that the index should have once the tree `to` is committed on `from`. Refuses if there are none. */
export async function planStaging(
  index: Index,
  { from, to }: { from: string; to: string },
  catchUp: CatchUp,
  errand: Errand,
): Promise<Entries> {
  const plan: Entries = new Map();
  const changes = await changesBetween(from, to, errand);
  const removed = [...changes.values()].flatMap(({ before, after }) =>
    after.mode === NO_MODE ? before : [],
  );
  for (const [path, { before, after }] of changes) {
    let staged: GitEntry = index.get(path) ?? nothingLike(before);
    const formers = before.mode === NO_MODE ? removed : [];
    // `git mv` stages the file as it was committed, which is nobody's change.
    if (formers.some((former) => isSame(former, staged))) staged = before;
    // The Pickle may have staged its own work, or gone on from what the person had staged.
    if (!isSame(staged, before) && !isSame(staged, after)) {
      const { mode } = index.get(path) ?? after;
      const bytes = await catchUp(
        path,
        index.has(path) ? { mode, bytes: await bytesOf(staged, errand) } : undefined,
      );
      if (bytes === null) staged = nothingLike(before);
      else if (bytes && mode !== NO_MODE)
        staged = { mode, id: await saveConverted(bytes, path, staged, errand) };
    }
    let next = await moved(before, staged, after, errand);
    // What is staged in a file that was moved builds on the file under its former name.
    for (const former of formers) next ??= await moved(former, staged, after, errand);
    if (!next) {
      throw new Refusal(
        'Other changes are staged for the same lines of {{path}}. Commit or unstage them first.',
        {
          path: readable(path),
        },
      );
    }
    plan.set(path, next);
  }
  return plan;
}

export interface Staging {
  /** As it was before the commit. */
  index: Index;
  plan: Entries;
  /** The tree that was to be committed. */
  tree: string;
}

/** Carries out what is left of the plan, with what hooks changed, on what the index holds now. False while it is locked. */
export async function followCommit(
  { index: former, plan, tree }: Staging,
  { from, to }: { from: string; to: string },
  errand: Errand,
): Promise<boolean> {
  const [changes, byHooks] = await Promise.all([
    changesBetween(from, to, errand),
    changesBetween(tree, to, errand),
  ]);
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    const { index } = await readIndex(errand);
    const entries: Entries = new Map();
    for (const [path, { before, after }] of new Map([...byHooks, ...changes])) {
      const [staged, planned] = [index.get(path) ?? nothingLike(before), plan.get(path)];
      const isAsPlanned =
        planned && [planned, former.get(path) ?? nothingLike(before)].some((entry) => isSame(entry, staged));
      const next = isAsPlanned
        ? ((await moved(byHooks.get(path)?.before ?? after, planned, after, errand)) ?? planned)
        : await moved(before, staged, after, errand);
      if (next && !isSame(next, staged)) entries.set(path, next);
    }
    const update = ['update-index', '--replace', '-z', '--index-info'];
    if (
      entries.size === 0 ||
      (await runAsPerson(['git', ...update], errand, { input: indexInfo(entries) })).ok
    ) {
      // The new entries have no times yet, and plumbing would take their files for changed.
      await runAsPerson(['git', 'update-index', '-q', '--refresh'], errand);
      return true;
    }
    await pause(LOCK_PAUSE_MS);
  }
  return false;
}
