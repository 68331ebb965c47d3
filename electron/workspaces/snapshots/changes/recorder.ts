import { join, relative } from 'node:path';
import { isWithin } from '../../../base/paths.ts';
import { realPath } from '../../roots.ts';
import { type HeadMark, markHead, pathsMovedAfter, pathsMovedSince } from './branch-moves.ts';
import { changesIn, type Claimant, namesFile, ownerOf } from './claims.ts';
import { isExplainedBy } from './explained.ts';
import { Disk } from '../scan/disk.ts';
import {
  type Change,
  contentOf,
  type Difference,
  readable,
  type TreePath,
  treePath,
  unsaved,
} from '../entry.ts';
import { gitSpelling } from '../scan/recent-listings.ts';
import { scan, type WorkTree } from '../scan/scan.ts';
import { changedAfter } from '../scan/stamps.ts';
import type { Turn } from '../vault/vault.ts';

/** How long a change waits for a call that is announced late. */
const UNCLAIMED_MS = 10_000;
/** For each turn. A database or a log that git does not ignore would otherwise fill the disk. */
const MAX_BYTES_BETWEEN_CALLS = 16 * 1024 ** 2;

interface Unclaimed {
  change: Change;
  seenAt: number;
  wasWrittenAfter(time: number): boolean;
}

function resets({ reach }: Claimant): boolean {
  return reach.kind === 'command' && reach.resets === true;
}

/** With an edit's files named as snapshots name them. */
async function resolved({ root, env }: WorkTree, call: Claimant): Promise<Claimant> {
  const { reach, alters } = call;
  if (reach.kind === 'command') return call;
  const respell = await gitSpelling(root, env);
  const named = (file: string): string =>
    isWithin(root, file) ? join(root, readable(respell(treePath(relative(root, file))))) : file;
  return {
    ...call,
    reach: { ...reach, paths: reach.paths.map(realPath).map(named) },
    alters: alters?.map(named),
  };
}

/**
 * Keeps account of who changes what in one work tree. A command has a snapshot at each end, so the same commands
 * are under way from any snapshot to the next. An edit needs only its own files.
 */
export class Recorder {
  private readonly underWay = new Set<Claimant>();
  /** What each call under way can claim at the next snapshot. */
  private readonly commands = new Map<Claimant, Claimant>();
  /** The change that each edit under way has begun, by path. */
  private readonly edits = new Map<Claimant, Map<TreePath, number>>();
  private readonly editedSinceSnapshot = new Set<TreePath>();
  private unclaimed: Unclaimed[] = [];
  private head: HeadMark | null = null;
  private bytesBetweenCalls = 0;

  constructor(private readonly editedElsewhere: (owner: string) => readonly string[]) {}

  /** Saves the tree, and gives what has changed to the commands under way. Returns the snapshot's id. */
  async snapshot(tree: WorkTree, turn?: Turn, isForLateCall: boolean = false): Promise<number> {
    const { id, difference } = tree.vault.addSnapshot(await scan(tree), turn);
    if (turn) this.bytesBetweenCalls = 0;
    await this.giveOut(tree, difference, { turn, isForLateCall });
    return id;
  }

  /** Sets what has changed so far apart from what a call that is announced late will do to the same files. */
  async snapshotBetweenCalls(tree: WorkTree): Promise<void> {
    if (this.underWay.size > 0 || this.bytesBetweenCalls > MAX_BYTES_BETWEEN_CALLS) return;
    const { vault } = tree;
    const bytesBefore = vault.bytes;
    const changes = await scan(tree);
    if (changes.size === 0) return;
    await this.giveOut(tree, vault.addSnapshot(changes).difference, { isForLateCall: true });
    this.bytesBetweenCalls += vault.bytes - bytesBefore;
  }

  /** Keeps what a restore or an undo writes from passing for the work of a command under way. */
  disown(paths: readonly TreePath[]): void {
    for (const path of paths) this.editedSinceSnapshot.add(path);
  }

  async begin(tree: WorkTree, call: Claimant): Promise<void> {
    const { root, vault } = tree;
    this.underWay.add(call);
    // A snapshot now could catch the file half written, and the diffs tell at the end whose change it is.
    if (call.diffs) return;
    const claimant = await resolved(tree, call);
    const { owner, reach } = claimant;
    // Once an edit has begun, its files can no longer be saved first, so it goes by snapshots as a command does.
    if (call.since !== undefined || reach.kind === 'command') {
      await this.snapshotBefore(tree, call);
      if (call.since !== undefined) await this.claimLate(tree, claimant, call.since);
      this.commands.set(call, claimant);
      return;
    }
    const rows = new Map<TreePath, number>();
    for (const file of reach.paths) {
      // The data folder may be in the work tree, or hold it.
      const isData = isWithin(root, tree.dataFolder) && isWithin(tree.dataFolder, file);
      const isOurs = isWithin(root, file) && !isData && !file.includes('/.git/');
      const path = treePath(isOurs ? relative(root, file) : file);
      const before = isOurs ? contentOf(await new Disk(root, vault).save(path)) : unsaved('outside');
      // Written now, so that pruning spares the copy.
      const row = vault.changes.add(owner, { path, before, after: before });
      if (isOurs) rows.set(path, row);
    }
    this.edits.set(call, rows);
  }

  async end(tree: WorkTree, call: Claimant): Promise<void> {
    if (call.diffs) {
      await this.snapshotBefore(tree, call);
      return this.claimLate(tree, await resolved(tree, call), call.since ?? 0);
    }
    if (this.commands.has(call)) await this.snapshot(tree);
    for (const [path, row] of this.edits.get(call) ?? []) {
      this.editedSinceSnapshot.add(path);
      tree.vault.changes.finish(row, contentOf(await new Disk(tree.root, tree.vault).save(path)));
    }
  }

  /** Also when `end` failed: the call must not go on collecting other people's changes. */
  forget(call: Claimant): void {
    this.underWay.delete(call);
    this.commands.delete(call);
    this.edits.delete(call);
  }

  private async giveOut(
    tree: WorkTree,
    difference: Difference,
    { turn, isForLateCall }: { turn?: Turn; isForLateCall: boolean },
  ): Promise<void> {
    const { root, env, vault } = tree;
    const edited = [
      ...this.editedSinceSnapshot,
      ...[...this.edits.values()].flatMap((rows) => [...rows.keys()]),
    ];
    this.editedSinceSnapshot.clear();
    const seenAt = Date.now();
    const earliestCall = Math.min(
      turn ? Infinity : seenAt - UNCLAIMED_MS,
      ...[...this.underWay].map(({ since }) => since ?? Infinity),
    );
    this.unclaimed = this.unclaimed.filter((one) => one.seenAt >= earliestCall);
    if (this.commands.size === 0 && !isForLateCall) return;

    const moved = this.head && this.commands.size > 0 ? await pathsMovedSince(root, env, this.head) : [];
    const accountedFor = new Set([...edited, ...moved]);
    const claimants = [...this.commands.values()];
    for (const change of changesIn(difference)) {
      if (accountedFor.has(change.path)) continue;
      const owner = ownerOf(root, change, claimants, this.editedElsewhere);
      const entry = difference.after.get(change.path);
      const wasWrittenAfter = (time: number): boolean => !!entry && changedAfter(entry, seenAt, time);
      const isReset = claimants.some((call) => call.owner === owner && resets(call));
      if (owner) vault.changes.add(owner, { ...change, resets: isReset });
      else this.unclaimed.push({ change, seenAt, wasWrittenAfter });
    }
  }

  private async snapshotBefore(tree: WorkTree, { since }: Claimant): Promise<void> {
    const saving = this.snapshot(tree, undefined, since !== undefined);
    [, this.head] = await Promise.all([saving, markHead(tree.root, tree.env)]);
  }

  /** What it may have done already is in the last snapshots: the files that it names, and those written since. */
  private async claimLate(tree: WorkTree, call: Claimant, since: number): Promise<void> {
    const { root, env, vault } = tree;
    const { head } = this;
    const moved = new Set(head ? await pathsMovedAfter(root, env, head, since) : []);
    const byName = { ...call, reach: { ...call.reach, open: false } };
    const gone = new Set(
      this.unclaimed.map(({ change }) => (change.after ? undefined : change.before?.hash)),
    );
    const names = call.reach.kind === 'command' ? call.reach.names : undefined;
    // The files of a folder that was moved keep their times. Any other old file in a named folder is someone else's.
    const mayBeOld = ({ path, after }: Change): boolean =>
      !names || !after || gone.has(after.hash) || namesFile(root, names, path);
    const candidates = this.unclaimed.filter((found) => {
      const { change, seenAt } = found;
      const claimant = found.wasWrittenAfter(since) ? call : mayBeOld(change) && byName;
      return (
        claimant &&
        seenAt >= since &&
        !moved.has(change.path) &&
        ownerOf(root, change, [claimant], this.editedElsewhere)
      );
    });
    for (const [path, steps] of Map.groupBy(candidates, ({ change }) => change.path)) {
      const whole = {
        path,
        before: steps[0]?.change.before ?? null,
        after: steps.at(-1)?.change.after ?? null,
        resets: resets(call),
      };
      if (call.diffs && !(await isExplainedBy(call, whole, { root, vault }))) continue;
      vault.changes.add(call.owner, whole);
      this.unclaimed = this.unclaimed.filter((found) => !steps.includes(found));
    }
  }
}
