// Reads what a Pickle changed. A file is compared again only when something that bears on it has changed.
import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { Refusal } from '../../api/language.ts';
import type { Changes, ChangeScope } from '../../api/model/changes.ts';
import { isRepository } from '../../base/paths.ts';
import { gitText } from '../git.ts';
import {
  contentOf,
  foldersAbove,
  isUtf8,
  onDisk,
  readable,
  type TreePath,
  unsaved,
} from '../snapshots/entry.ts';
import { Disk } from '../snapshots/scan/disk.ts';
import { gitSpelling } from '../snapshots/scan/recent-listings.ts';
import { isSettled, stampOf, statsOf } from '../snapshots/scan/stamps.ts';
import { reverterFor, type Vault } from '../snapshots/vault/vault.ts';
import { type BranchWork, type Checkout, ignoredAmong, sparseAmong } from './checkout.ts';
import { checkedOut, Conversions, pointedAt } from './checked-out.ts';
import { type Blob, readBlobs } from './commit-tree.ts';
import { Contents, isSameToGit, type Version } from './contents.ts';
import { type FileFacts, type FileReview, reviewFile, type Shown, showTurn } from './file-review.ts';
import { type FileHistory, type History, historyOf, type Subject } from './history.ts';
import { withRenames } from './renames.ts';

/** More is a folder of dependencies that nobody ignored. */
const MAX_FILES = 5000;
/** Whose blobs are in memory at once. */
const FILES_PER_BATCH = 250;
const BREATH_MS = 8;

export interface Place {
  root: string;
  /** Undefined outside a repository. */
  checkout: Checkout | undefined;
  branchWork: BranchWork | undefined;
}

export interface Review extends Place {
  revision: string;
  history: History;
  /** `key` is all that the file's review was worked out from. */
  files: Map<TreePath, FileReview & { key: string }>;
  leftOut: number;
  undo: Changes['undo'];
  /** Of the files that it was read from. */
  stamps: Map<string, number>;
  /** Each scope that has been asked for. */
  shown: Map<ChangeScope, Shown[]>;
}

/** What was asked of git for several files at once. */
interface Batch {
  blobs: Map<string, Buffer>;
  ignored: Set<TreePath>;
  aliases: Disk['aliases'];
  conversions: Conversions | undefined;
}

const NO_HISTORY: FileHistory = { steps: [], edits: [] };

/** Lets the host's other work in between files. */
function pacer(): () => Promise<void> {
  let breathedAt = performance.now();
  return async () => {
    if (performance.now() - breathedAt < BREATH_MS) return;
    await breathe();
    breathedAt = performance.now();
  };
}

async function hashOfFile(file: string | Buffer): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('base64');
}

async function reviewPath(
  { root, checkout, branchWork }: Place,
  path: TreePath,
  history: FileHistory,
  { blobs, ignored, aliases, conversions }: Batch,
  vault?: Vault,
): Promise<FileReview> {
  const contents = new Contents(vault);
  const disk = new Disk(root, contents);
  const found = disk.look(`${path}/.git`) ? unsaved('repository') : contentOf(await disk.save(path));
  const present = aliases.has(path) ? null : existsSync(root) ? found : undefined;
  const versions = [...history.steps.flatMap(({ before, after }) => [before, after]), present ?? null];
  const versionIn = async (blob?: Blob): Promise<Version> =>
    conversions
      ? checkedOut(blob, blob && blobs.get(blob.id), { path, versions, contents, conversions })
      : null;
  const blob = checkout?.head.blobAt(path);
  // A submodule's files are for its own commits.
  const isNested = [...foldersAbove(path)].some((folder) => isRepository(join(root, readable(folder))));
  const head = checkout && !isNested ? await versionIn(blob) : undefined;
  const isAsInHead = async (): Promise<boolean> => {
    const stored = pointedAt(blob && blobs.get(blob.id));
    if (stored) return stored === (await hashOfFile(onDisk(root, path)).catch(() => null));
    const args = ['hash-object', '--no-filters', '--', readable(path)];
    return !!checkout && !!blob && (await gitText(root, checkout.env, args))?.trim() === blob.id;
  };
  const facts: FileFacts = { path, present, head, isIgnored: ignored.has(path), isAsInHead, contents };
  if (!branchWork?.paths.has(path) || head === undefined || present === undefined)
    return reviewFile(facts, history);

  // Its blobs are not what was on the disk, so only snapshots can put it back.
  const isTransformed = await conversions?.transforms(path);
  if (isTransformed && history.steps.length > 0) return reviewFile(facts, history);

  // In a worktree of its own, all that a merge would bring is the Pickle's, whoever wrote it.
  const base = await versionIn(branchWork.base.blobAt(path));
  const steps = [
    { turn: null, before: base, after: isSameToGit(head, present) ? present : head },
    { turn: null, before: head, after: present },
  ].filter(({ before, after }) => !isSameToGit(before, after) || before?.hash === null);
  const review = await reviewFile(facts, { steps, edits: [] });
  if (isTransformed) for (const shown of [review.all, review.uncommitted]) shown?.steps.clear();
  return review;
}

export async function readReview(
  subject: Subject,
  place: Place,
  stamps: Map<string, number>,
  vault?: Vault,
  last?: Review,
): Promise<Review> {
  const { root, checkout, branchWork } = place;
  const history = historyOf(subject, root, checkout ? await gitSpelling(root, checkout.env) : String, vault);
  const touched = [...new Set([...history.files.keys(), ...(branchWork?.paths ?? [])])];
  const sparse = checkout && (await sparseAmong(checkout, touched));
  const everyPath = touched.filter((path) => !sparse?.has(path));
  const depthOf = (path: TreePath): number => path.split('/').length;
  if (everyPath.length > MAX_FILES) everyPath.sort((a, b) => depthOf(a) - depthOf(b));
  const blobsAt = (path: TreePath): (Blob | undefined)[] => [
    checkout?.head.blobAt(path),
    branchWork?.paths.has(path) ? branchWork.base.blobAt(path) : undefined,
  ];
  const paths = everyPath.slice(0, MAX_FILES);
  await Promise.all([checkout?.head.lookUp(paths), branchWork?.base.lookUp(paths)]);
  const disk = new Disk(root, new Contents(vault));
  disk.tellApart(paths);
  const untracked = paths.filter((path) => !checkout?.head.blobAt(path) && disk.look(path));
  const ignored = checkout ? await ignoredAmong(checkout, untracked) : new Set<TreePath>();

  const files: Review['files'] = new Map();
  const stale: [TreePath, key: string][] = [];
  const revision = createHash('sha256');
  // Where git tracks two spellings, snapshots see the one file on the disk change under both.
  const isEcho = (path: TreePath): boolean => {
    const holder = disk.aliases.get(path);
    const isStillListed = history.files.get(path)?.steps.at(-1)?.after;
    return !!holder && !!isStillListed && [path, holder].every((name) => checkout?.head.blobAt(name));
  };
  for (const path of paths.filter((one) => !isEcho(one))) {
    const stats = statsOf(onDisk(root, path));
    const stamp = stampOf(stats);
    // A name that is not UTF-8 cannot be watched.
    if (isUtf8(path)) stamps.set(join(root, readable(path)), stamp);
    const { steps, edits } = history.files.get(path) ?? NO_HISTORY;
    const facts = [
      stamp,
      disk.aliases.has(path),
      blobsAt(path),
      branchWork?.paths.has(path),
      ignored.has(path),
      !checkout,
      steps,
    ];
    const key = JSON.stringify([
      path,
      stats && !isSettled(stats, Date.now()) && randomUUID(),
      facts,
      edits.map(({ turn, diff }) => [turn, diff.length]),
    ]);
    const known = last?.root === root ? last.files.get(path) : undefined;
    if (known?.key === key) files.set(path, known);
    else stale.push([path, key]);
    revision.update(key);
  }

  const pace = pacer();
  while (stale.length > 0) {
    const batch = stale.splice(0, FILES_PER_BATCH);
    const wanted = batch.flatMap(([path]) => blobsAt(path));
    const blobs = checkout ? await readBlobs(checkout, wanted) : new Map<string, Buffer>();
    const conversions =
      checkout &&
      new Conversions(
        checkout,
        batch.map(([path]) => path),
      );
    for (const [path, key] of batch) {
      const own = history.files.get(path) ?? NO_HISTORY;
      files.set(path, {
        ...(await reviewPath(
          place,
          path,
          own,
          { blobs, ignored, aliases: disk.aliases, conversions },
          vault,
        )),
        key,
      });
      await pace();
    }
  }

  const undone = vault?.journal.lastOf(reverterFor(subject.id));
  const step = undone?.steps.findLast(({ before, after }) => contentOf(before) ?? contentOf(after));
  const undo: Changes['undo'] = step
    ? { path: readable(step.path), of: undone?.kind === 'undo' ? 'undo' : 'revert' }
    : null;
  const leftOut = everyPath.length - paths.length;
  const id = revision
    .update(JSON.stringify([root, checkout?.branch, history.turns, history.outside, undo, leftOut]))
    .digest('base64');
  const shown = last?.revision === id ? last.shown : new Map<ChangeScope, Shown[]>();
  return { ...place, revision: id, history, files, leftOut, undo, stamps, shown };
}

/** Sorted by path. */
export async function shownIn(review: Review, scope: ChangeScope, vault?: Vault): Promise<Shown[]> {
  const known = review.shown.get(scope);
  if (known) return known;
  const { history, files } = review;
  const found: (Shown | undefined)[] = [];
  if (typeof scope === 'number') {
    const turn = history.joined.get(scope) ?? scope;
    if (!history.turns.some(({ number }) => number === turn)) {
      const last = Math.max(0, ...history.turns.map(({ number }) => number), ...history.joined.keys());
      throw new Refusal('There is no turn {{turn}}: this conversation has {{last}}.', { turn, last });
    }
    const pace = pacer();
    for (const [path, { all }] of files) {
      found.push(
        await showTurn(path, history.files.get(path) ?? NO_HISTORY, turn, all?.file, new Contents(vault)),
      );
      await pace();
    }
  } else for (const file of files.values()) found.push(file[scope]);

  const shown = await withRenames(
    found.filter((one) => one !== undefined),
    review.checkout?.head,
    vault,
  );
  review.shown.set(
    scope,
    shown.sort((a, b) => (a.file.path < b.file.path ? -1 : 1)),
  );
  return shown;
}
