import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type {
  FileChange,
  RestoreOutcome,
  RestorePreview,
  UndoOutcome,
} from '../../api/model/file-restore.ts';
import { Refusal } from '../../api/language.ts';
import { realFolder } from '../../base/paths.ts';
import { gitRootOf, possibleWorkspaces, realPath } from '../roots.ts';
import { apply } from './restore/apply.ts';
import type { Claimant } from './changes/claims.ts';
import { diffOf } from './restore/diff.ts';
import { Disk } from './scan/disk.ts';
import { contentOf, type Entry, isSame, readable, type Saved, type Step, type TreePath } from './entry.ts';
import type { JournalEntry } from './vault/journal.ts';
import { goalOfOwn } from './restore/own-goal.ts';
import { type Plan, planFor } from './restore/plan.ts';
import { Recorder } from './changes/recorder.ts';
import { hasMovedTo } from './scan/moved-tree.ts';
import { currentListing } from './scan/recent-listings.ts';
import type { WorkTree } from './scan/scan.ts';
import { changesOfUnrecorded, type PastTurn } from './changes/unrecorded-turns.ts';
import { reverterFor, type Turn, type Vault } from './vault/vault.ts';
import { VaultFolder } from './vault/vault-folder.ts';

const KEEP_MS = 30 * 24 * 60 * 60_000;
const KEEP_PER_PICKLE = 200;
const MAX_TOTAL_BYTES = 2 * 1024 ** 3;

export interface SnapshotOptions {
  dataFolder: string;
  home: string;
  env: NodeJS.ProcessEnv;
  /** The absolute paths that sessions other than that Pickle's have edited lately. */
  editedElsewhere?: (owner: string) => readonly string[];
  maxTotalBytes?: number;
}

/** The turn to go back before. `turns` are that one and those after it. */
export interface RestorePoint extends Turn {
  root: string;
  turns: readonly PastTurn[];
}

/** What should be at each path for these steps to be undone and later edits kept, if that can be. */
type Merger = (
  steps: readonly Step[],
  vault: Vault,
  disk: Disk,
) => Promise<Map<TreePath, Saved | null> | undefined>;

export function noSnapshot(): Refusal {
  return new Refusal('There is no snapshot of the files from before that message.');
}

function outcomeOf({ steps, kept }: Plan): RestoreOutcome {
  return {
    changes: steps.flatMap(({ path, before, after }): FileChange[] => {
      const [from, to] = [contentOf(before), contentOf(after)];
      return from || to
        ? [{ path: readable(path), kind: !from ? 'recreated' : to ? 'restored' : 'removed' }]
        : [];
    }),
    kept: [...kept]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([path, why]) => ({ path: readable(path), why })),
  };
}

/** What a restore wrote is in its snapshot. Anything else that an undo replaces exists nowhere else. */
function replacesEdits({ steps }: Plan, undone: JournalEntry): boolean {
  if (undone.kind === 'undo') return steps.length > 0;
  const written = new Map(undone.steps.map(({ path, after }) => [path, after]));
  return steps.some(({ path, before }) => contentOf(before) && !isSame(before, written.get(path)));
}

/** Snapshots of git work trees and the record of what each Pickle changed in them, kept in the data folder. */
export class FileSnapshots {
  private readonly vaults: VaultFolder;
  private readonly recorders = new Map<string, Recorder>();

  constructor(private readonly options: SnapshotOptions) {
    this.vaults = new VaultFolder(join(options.dataFolder, 'file-snapshots'));
  }

  /** Null outside a git work tree. */
  rootOf(cwd: string): string | null {
    return gitRootOf(cwd, this.options.home);
  }

  /** Has what was saved of a work tree before it was moved count here, for every later call. */
  follow(root: string): void {
    this.vaults.adopt(root, (vault) => hasMovedTo(root, vault)).catch(console.error);
  }

  /** Does ahead of need what a snapshot would otherwise wait for. Nothing is copied. */
  warm(root: string): void {
    currentListing(root, this.options.env).catch(() => undefined);
  }

  /**
   * Rejects if the tree is past the limits or the snapshot cannot be stored. The files may change from `onRead` on,
   * which comes before the wait for the disk.
   */
  async take(root: string, turn: Turn, onRead?: () => void): Promise<void> {
    await this.recording(root, async (tree, recorder) => {
      await recorder.snapshot(tree, turn);
      onRead?.();
      await breathe();
    });
    await this.keepWithinCap();
  }

  /** Does nothing while a call is under way in that work tree, and writes nothing if no file has changed. */
  async takeBetweenCalls(root: string): Promise<void> {
    await this.recording(root, (tree, recorder) => recorder.snapshotBetweenCalls(tree));
  }

  /** Call before a tool runs, and what it resolves to when the tool has ended. */
  async record(root: string, call: Claimant): Promise<() => Promise<void>> {
    const forget = (): void => this.recorderFor(root).forget(call);
    await this.recording(root, (tree, recorder) => recorder.begin(tree, call)).catch((error: unknown) => {
      forget();
      throw error;
    });
    return async () => {
      await this.recording(root, (tree, recorder) => recorder.end(tree, call).finally(forget)).finally(
        forget,
      );
      await this.keepWithinCap();
    };
  }

  /** Saves these files. What it resolves to gives the Pickle whatever has been written since to those that it is given. */
  async watch(
    root: string,
    owner: string,
    paths: readonly TreePath[],
  ): Promise<(own: readonly TreePath[]) => Promise<unknown>> {
    const saved = new Map<TreePath, Entry | null>();
    await this.recording(root, async ({ vault }) => {
      const disk = new Disk(root, vault);
      for (const path of paths) saved.set(path, contentOf(await disk.save(path)));
    });
    return (own) =>
      this.recording(root, async ({ vault }) => {
        const disk = new Disk(root, vault);
        for (const path of own.filter((one) => saved.has(one))) {
          const [before, after] = [saved.get(path), contentOf(await disk.save(path))];
          // Pruning may have taken the copy meanwhile.
          if (before?.hash && vault.has(before.hash) && !isSame(before, after))
            vault.changes.add(owner, { path, before, after });
        }
      });
  }

  /** The work tree that has that snapshot. It may have lost its `.git` since, or be gone. */
  async rootWith(key: string, cwd: string): Promise<string | null> {
    for (const root of possibleWorkspaces(cwd, this.options.home))
      if (await this.vaults.peek(this.vaults.fileFor(root), (vault) => vault.findSnapshot(key))) return root;
    return null;
  }

  preview(point: RestorePoint): Promise<RestorePreview> {
    return this.inTree(point.root, async (tree) => {
      const plan = await tree.vault.atomically(() => this.planRestore(tree, point));
      return { ...outcomeOf(plan), ...(await diffOf(tree.vault, plan.steps)) };
    });
  }

  restore(point: RestorePoint): Promise<RestoreOutcome> {
    return this.inTree(point.root, async (tree) => {
      const plan = await tree.vault.atomically(async () => {
        const planned = await this.planRestore(tree, point);
        tree.vault.journal.add(point.owner, 'restore', planned.steps);
        return planned;
      });
      return outcomeOf(await this.carryOut(tree, plan, point.owner));
    });
  }

  /**
   * Puts back what that Pickle's last restore changed, and nothing else. Repeated, it goes back through earlier ones.
   * Restores of format 1 have no owner: they count for a Pickle that is known to have made one in `formerCwd`.
   */
  async undo(owner: string, formerCwd?: string): Promise<UndoOutcome> {
    const found =
      (await this.lastRestoreOf(owner)) ?? (formerCwd ? await this.lastUnownedRestore(formerCwd) : undefined);
    return this.takeBack(owner, found);
  }

  async undoRevert(owner: string, merge: Merger): Promise<UndoOutcome> {
    return this.takeBack(owner, await this.lastRestoreOf(reverterFor(owner)), merge);
  }

  /** The file that changes whenever anything is recorded for that work tree. */
  fileFor(root: string): string {
    return this.vaults.fileFor(root);
  }

  /** After whatever is being recorded. There is no vault until a Pickle has run in the work tree. */
  async read<Result>(root: string, work: (vault: Vault | undefined) => Promise<Result>): Promise<Result> {
    const done = await this.vaults.peek(this.fileFor(root), async (vault) => ({ result: await work(vault) }));
    return done ? done.result : work(undefined);
  }

  /** Gives files the versions that `choose` has saved. `undoRevert` takes that back. */
  revert(
    root: string,
    owner: string,
    choose: (vault: Vault, disk: Disk) => Promise<Map<TreePath, Saved | null>>,
  ): Promise<RestoreOutcome> {
    return this.inTree(root, async (tree) => {
      const { vault } = tree;
      const plan = await vault.atomically(async () => {
        const disk = new Disk(root, vault);
        const planned = await planFor(disk, { wanted: await choose(vault, disk), kept: new Map() });
        // Half of a rename would lose the file.
        if (planned.kept.size > 0) planned.steps = [];
        if (planned.steps.length > 0) vault.journal.add(reverterFor(owner), 'restore', planned.steps);
        return planned;
      });
      return outcomeOf(await this.carryOut(tree, plan, owner, true));
    });
  }

  /** Deletes all that was saved for a Pickle. `keys` are those of its turns. */
  async forget(owner: string, keys: readonly string[]): Promise<void> {
    // A damaged vault must not make a Pickle undeletable.
    await Promise.allSettled(
      this.vaults.files().map((file) => this.vaults.shrink(file, (vault) => vault.dropOwner(owner, keys))),
    );
  }

  /** Returns how many snapshots went for their age or number. */
  async prune(keep: number = KEEP_PER_PICKLE, now: number = Date.now()): Promise<number> {
    let removed = 0;
    await Promise.all(
      this.vaults
        .files()
        .map((file) => this.vaults.shrink(file, (vault) => (removed += vault.dropOld(now - KEEP_MS, keep)))),
    );
    await this.keepWithinCap();
    return removed;
  }

  private keepWithinCap(): Promise<void> {
    return this.vaults.shrinkTo(this.options.maxTotalBytes ?? MAX_TOTAL_BYTES);
  }

  private async planRestore(tree: WorkTree, { key, owner, turns }: RestorePoint): Promise<Plan> {
    const { root, vault } = tree;
    const past = vault.findSnapshot(key);
    if (!past) throw noSnapshot();
    const present = vault.entries(await this.recorderFor(root).snapshot(tree));
    const own = [
      ...turns.flatMap((turn) => changesOfUnrecorded(tree, turn)),
      ...vault.changes.since(past.id, owner),
    ];
    const disk = new Disk(root, vault);
    return planFor(
      disk,
      await goalOfOwn(disk, own, present, { entries: vault.entries(past.id), at: past.at }),
    );
  }

  private takeBack(
    owner: string,
    found?: JournalEntry & { root: string },
    merge?: Merger,
  ): Promise<UndoOutcome> {
    const nothing = new Refusal('There is no restore of files to undo.');
    if (!found) throw nothing;
    return this.inTree(found.root, async (tree) => {
      const { root, vault } = tree;
      const last = vault.journal.lastOf(found.owner);
      if (!last) throw nothing;
      const { plan, savedEdits, keptEdits } = await vault.atomically(async () => {
        const disk = new Disk(root, vault);
        const wanted = new Map(last.steps.map(({ path, before }) => [path, before]));
        const exact = await planFor(disk, { wanted, kept: new Map() });
        const isEdited = replacesEdits(exact, last);
        const merged = isEdited && last.kind === 'restore' && (await merge?.(last.steps, vault, disk));
        if (merged)
          return {
            plan: await planFor(disk, { wanted: merged, kept: new Map() }),
            savedEdits: false,
            keptEdits: true,
          };
        if (isEdited) vault.journal.addUndoOf(last, exact.steps);
        return { plan: exact, savedEdits: isEdited, keptEdits: false };
      });
      const done = await this.carryOut(tree, plan, owner, keptEdits);
      // While a file could not be put back, the journal holds its only copy.
      if (done.kept.size === 0) vault.journal.dropLastOf(last.owner);
      return { ...outcomeOf(done), savedEdits };
    });
  }

  /** For reviews, it logs a change of the Pickle's own lines as such, and of anything else the version that it went back to. */
  private async carryOut(
    tree: WorkTree,
    plan: Plan,
    owner: string,
    isOwnLines: boolean = false,
  ): Promise<Plan> {
    const { root, vault } = tree;
    mkdirSync(root, { recursive: true });
    this.recorderFor(root).disown(plan.steps.map(({ path }) => path));
    const done = await apply(tree, plan);
    await vault.atomically(() => {
      for (const { path, ...step } of done.steps) {
        const [before, after] = [contentOf(step.before), contentOf(step.after)];
        if (before ?? after)
          vault.changes.add(reverterFor(owner), { path, before: isOwnLines ? before : after, after });
      }
      return Promise.resolve();
    });
    return done;
  }

  private async lastRestoreOf(owner: string): Promise<(JournalEntry & { root: string }) | undefined> {
    const found = await Promise.all(
      this.vaults.files().map((file) =>
        this.vaults
          .peek(file, ({ journal, root }) => {
            const last = journal.lastOf(owner);
            return last && root ? { ...last, root } : undefined;
          })
          .catch(() => undefined),
      ),
    );
    return found.filter((entry) => entry !== undefined).sort((a, b) => b.at - a.at)[0];
  }

  /** Even in the home folder, where format 1 may hold the only copy of what it removed. */
  private async lastUnownedRestore(cwd: string): Promise<(JournalEntry & { root: string }) | undefined> {
    for (let root = realPath(cwd); root !== dirname(root); root = dirname(root)) {
      const last = await this.vaults.peek(this.vaults.fileFor(root), ({ journal }) => journal.lastOf(null));
      if (last) return { ...last, root };
    }
    return undefined;
  }

  private recorderFor(root: string): Recorder {
    const recorder = this.recorders.get(root) ?? new Recorder(this.options.editedElsewhere ?? (() => []));
    this.recorders.set(root, recorder);
    return recorder;
  }

  private recording(
    root: string,
    work: (tree: WorkTree, recorder: Recorder) => Promise<unknown>,
  ): Promise<unknown> {
    return this.inTree(root, (tree) => tree.vault.atomically(() => work(tree, this.recorderFor(root))));
  }

  private inTree<Result>(root: string, work: (tree: WorkTree) => Promise<Result>): Promise<Result> {
    const { env, dataFolder } = this.options;
    this.follow(root);
    return this.vaults.use(this.vaults.fileFor(root), (vault) => {
      if (!vault.root) vault.setRoot(root);
      return work({ root, env, dataFolder: realFolder(dataFolder), vault });
    });
  }
}
