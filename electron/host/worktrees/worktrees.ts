import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { commandLine } from '../../../native/os/shell-words.ts';
import type { Places } from '../../agents/agent.ts';
import { phrase, Refusal } from '../../api/language.ts';
import { isBusy } from '../../api/model/availability.ts';
import {
  type Holdings,
  holdsNothing,
  type Merged,
  type MergeState,
  type Worktree,
  type WorktreeContents,
} from '../../api/model/worktrees.ts';
import { homeRelative } from '../../api/wording/words.ts';
import { commitCount, firstFew, holdingsByName, notMerged } from '../../api/wording/worktree-words.ts';
import { isRepository, isWithin, realFolder } from '../../base/paths.ts';
import { SerialQueue } from '../../base/timing.ts';
import { type Fleet, requireFolder } from '../../pickles/fleet.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import type { Store } from '../../store/store.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { realPath } from '../../workspaces/roots.ts';
import { worktreeAt } from '../../workspaces/worktree-paths.ts';
import { branchRef, Checkout } from '../../workspaces/worktrees/checkout.ts';
import { registrationOf, standingOf } from '../../workspaces/worktrees/head.ts';
import { bytesIn, holdingsOf, preparedIn } from '../../workspaces/worktrees/holdings.ts';
import {
  addAgain,
  addWorktree,
  dropBranch,
  dropWorktree,
  makeBranch,
} from '../../workspaces/worktrees/make.ts';
import { MergeConflict, mergeInto } from '../../workspaces/worktrees/merge.ts';
import { originOf, planWorktree, type Wish } from '../../workspaces/worktrees/plan.ts';
import { bringSubmodules } from '../../workspaces/worktrees/submodules.ts';
import { Chores } from './chores.ts';

interface Surroundings {
  readonly dataFolder: string;
  readonly places: Places;
  readonly store: Store;
  readonly fleet: Fleet;
}

/** The worktrees that we have made. A Pickle is in one by its folder alone, so one may have several or none. */
export class Worktrees {
  readonly chores: Chores;
  /** Git's own locks refuse and do not wait, so a project's changes take turns. */
  private readonly turns = new Map<string, SerialQueue>();
  private readonly measuring = new SerialQueue();

  constructor(private readonly host: Surroundings) {
    this.chores = new Chores(host.store, host.places);
  }

  at(cwd: string): WorktreeRecord | undefined {
    const path = worktreeAt(cwd)?.path;
    return path === undefined ? undefined : this.host.store.worktrees.get(path);
  }

  /** By a Pickle's id, or by a folder in it. */
  find(id: string): WorktreeRecord {
    const worktree = this.at(isAbsolute(id) ? realPath(id) : this.host.fleet.find(id).record.cwd);
    if (!worktree) throw new Refusal('{{id}} is not in a worktree that Pickle HUD made.', { id });
    return worktree;
  }

  /** Oldest first. */
  picklesIn({ path }: WorktreeRecord): Pickle[] {
    const inside = this.host.fleet.all().filter(({ record }) => isWithin(path, record.cwd));
    return inside.sort((a, b) => a.record.createdAt - b.record.createdAt);
  }

  viewOf(worktree: WorktreeRecord): Worktree {
    const { path, project, branch, base, createdAt, task, removed } = worktree;
    return {
      ...{ path, project, branch, base, createdAt, task },
      state: removed ? 'removed' : isRepository(path) ? 'present' : 'missing',
      chore: this.chores.lastIn(worktree),
      pickles: this.picklesIn(worktree).map(({ id }) => id),
    };
  }

  async mergeStateOf(worktree: WorktreeRecord): Promise<MergeState & Pick<Worktree, 'branch'>> {
    const { tip, branch, ahead } = await standingOf(this.projectOf(worktree), worktree);
    const { conflicts } = worktree;
    return {
      branch: branch ?? worktree.branch,
      ahead,
      conflicts: ahead > 0 && conflicts?.tip === tip ? conflicts.paths : [],
    };
  }

  holdingsOf(worktree: WorktreeRecord): Promise<Holdings> {
    return holdingsOf(this.projectOf(worktree), worktree);
  }

  contentsOf(worktree: WorktreeRecord): Promise<Worktree & WorktreeContents> {
    return this.measuring.run(async () => ({
      ...this.viewOf(worktree),
      ...(await this.mergeStateOf(worktree)),
      holds: await this.holdingsOf(worktree),
      bytes: await bytesIn(worktree.path),
    }));
  }

  /**
   * Makes a worktree of `cwd`'s checkout, and has `admit` put a Pickle in the same folder of it. If either fails,
   * nothing stays. The Pickle's messages wait for the set-up command, and `ready` says how that went.
   */
  async start(
    cwd: string,
    wish: Wish,
    admit: (folder: string, from: string) => Pickle | Promise<Pickle>,
  ): Promise<{ pickle: Pickle; ready: Promise<boolean> }> {
    const { dataFolder, places, store } = this.host;
    const origin = await originOf(requireFolder(cwd), places.env);
    const { checkout: source, start } = origin;
    const parent = this.at(source.root);
    return this.inTurn(parent?.project ?? source.root, async () => {
      const isTaken = (path: string): boolean => existsSync(path) || store.worktrees.get(path) !== undefined;
      const plan = await planWorktree(origin, wish, { dataFolder, home: places.home, parent, isTaken });
      const { path, branch, ownsBranch } = plan;
      const { changed } = await source.status();
      const worktree: WorktreeRecord = {
        ...plan,
        ...{ createdAt: Date.now(), task: wish.task ?? null },
        ...{ chore: null, prepared: {}, conflicts: null, removed: false },
      };
      // First, so that a crash leaves nothing on the disk that the Hub does not list.
      store.writeDurably(() => store.worktrees.add(worktree));
      let madeBranch = false;
      let pickle: Pickle;
      try {
        if (ownsBranch) await makeBranch(source, branch, start);
        madeBranch = ownsBranch;
        await addWorktree(source, plan, branch);
        await this.notePrepared(worktree);
        const folder = join(path, relative(source.root, realFolder(cwd)));
        // It may hold nothing that is committed.
        mkdirSync(folder, { recursive: true });
        pickle = await admit(folder, source.root);
      } catch (error) {
        await dropWorktree(source, path);
        if (madeBranch) await dropBranch(source, branch);
        store.writeIfPossible(() => store.worktrees.delete(path));
        throw error;
      }
      const ready = this.chores.setUp(pickle, this.find(path));
      if (changed.length > 0) {
        const behind = { folder: homeRelative(source.root, places.home), paths: firstFew(changed) };
        pickle.note(phrase('Uncommitted changes stayed behind in {{folder}}: {{paths}}', behind));
      }
      return { pickle, ready };
    });
  }

  /** For one that was removed, by hand or by us. */
  remake(id: string): Promise<Worktree> {
    return this.change(id, async (worktree) => {
      const { path } = worktree;
      if (isRepository(path)) throw new Refusal('The worktree {{path}} is still there.', { path });
      await addAgain(this.projectOf(worktree), worktree);
      this.save(path, { removed: false, chore: null });
      await this.notePrepared(worktree);
      const pickles = this.picklesIn(worktree).filter(({ record }) => record.driven);
      for (const pickle of pickles) {
        mkdirSync(pickle.record.cwd, { recursive: true });
        pickle.folderChanged();
      }
      const first = pickles.find(({ record }) => !record.archived);
      if (first) void this.chores.setUp(first, this.find(path));
      return this.viewOf(this.find(path));
    });
  }

  merge(id: string): Promise<Merged> {
    return this.change(id, async (worktree) => {
      const { path, base: into } = worktree;
      const project = this.projectOf(worktree);
      // Another clone may have taken its place.
      if (!isRepository(project.root) || (isRepository(path) && !(await registrationOf(project, path))))
        throw new Refusal(
          'The project is no longer at {{project}}. Move it back, or run these where it is now: {{commands}}',
          {
            project: project.root,
            commands: [
              ['git', 'worktree', 'repair', path],
              ['git', 'merge', worktree.branch],
            ]
              .map((words) => commandLine(words))
              .join('; '),
          },
        );
      if (into === null)
        throw new Refusal(
          'This worktree started from a detached HEAD, so it has no branch to merge into. Its commits are on {{branch}}.',
          { branch: worktree.branch },
        );
      const { tip, branch, ahead } = await standingOf(project, worktree);
      if (branch === null)
        throw new Refusal('The worktree is on no branch, as during a rebase. Finish that, then merge.');
      const changed = isRepository(path) ? (await project.at(path).status()).changed : [];
      if (!tip || ahead === 0) {
        throw changed.length > 0
          ? new Refusal('There is no commit to merge. Commit these first: {{paths}}', {
              paths: firstFew(changed),
            })
          : new Refusal('{{into}} already has every commit of {{branch}}.', { into, branch });
      }
      this.save(path, { conflicts: null });
      // First, so that the base never points at a commit that the checkout lacks.
      if (isRepository(path)) await bringSubmodules(project.at(path), project, tip);
      const commit = await mergeInto(project, { tip, branch, into }).catch((error: unknown) => {
        if (error instanceof MergeConflict) this.save(path, { conflicts: { tip, paths: error.paths } });
        throw error;
      });
      for (const pickle of this.picklesIn(worktree)) {
        await pickle.whenLoaded().catch(() => undefined);
        pickle.note(phrase('Merged {{commits}} into {{into}}.', { commits: commitCount(ahead), into }));
        if (changed.length > 0) pickle.note(notMerged(changed));
      }
      return { commit, into, commits: ahead, uncommitted: changed };
    });
  }

  remove(id: string, { discard, seen }: { discard: boolean; seen?: Holdings }): Promise<Worktree> {
    return this.change(id, async (worktree) => {
      const { path, branch, base, ownsBranch, removed } = worktree;
      const project = this.projectOf(worktree);
      if (removed) throw new Refusal('The worktree {{path}} has been removed already.', { path });
      // Before the look too, since a turn that ends during it may write what it has passed.
      this.requireRest(worktree);
      const holds = discard && !seen ? null : await this.holdingsOf(worktree);
      this.requireRest(worktree);
      if (discard && seen && !isDeepStrictEqual(holds, seen))
        throw new Refusal('The worktree stays, because what it holds has just changed. Look again.');
      if (!discard && holds && !holdsNothing(holds))
        throw new Refusal('The worktree stays, because it holds {{work}}.', { work: holdingsByName(holds) });
      const last = await standingOf(project, worktree);
      await dropWorktree(project, path);
      this.save(path, { removed: true, prepared: {}, conflicts: null, chore: null });
      // Its agent has put the work on another branch, so that is the one to merge or to check out again.
      if (last.branch && last.branch !== branch && last.ahead > 0)
        this.save(path, { branch: last.branch, ownsBranch: false });
      const pickles = this.picklesIn(worktree);
      for (const pickle of pickles) pickle.folderChanged();
      if (ownsBranch && isRepository(project.root)) {
        const ancestry = [
          'merge-base',
          '--is-ancestor',
          branchRef(branch),
          base ? branchRef(base) : worktree.start,
        ];
        const isMerged = await project.ask(ancestry).then(
          ({ yes }) => yes,
          () => false,
        );
        // One that is only pushed may have a pull request open.
        if (discard || isMerged) await dropBranch(project, branch);
      }
      const view = this.viewOf(this.find(path));
      if (pickles.length === 0) this.forget(path);
      return view;
    });
  }

  /** After a Pickle in that folder has been deleted. Its worktree goes too, but only if it holds nothing. */
  async pickleDeleted(cwd: string): Promise<void> {
    const worktree = this.at(cwd);
    if (!worktree || this.picklesIn(worktree).length > 0) return;
    if (worktree.removed) this.forget(worktree.path);
    else
      await this.remove(worktree.path, { discard: false }).catch(() =>
        this.save(worktree.path, { chore: null }),
      );
  }

  private requireRest(worktree: WorktreeRecord): void {
    const busy = this.picklesIn(worktree).find(({ status }) => isBusy(status));
    if (busy)
      throw new Refusal('“{{title}}” is at work in that worktree. Stop it first.', {
        title: busy.summary().title,
      });
  }

  private projectOf({ project }: WorktreeRecord): Checkout {
    return new Checkout(project, this.host.places.env);
  }

  private async notePrepared(worktree: WorktreeRecord): Promise<void> {
    this.save(worktree.path, { prepared: await preparedIn(this.projectOf(worktree).at(worktree.path)) });
  }

  private save(path: string, patch: Partial<WorktreeRecord>): void {
    const { store } = this.host;
    store.writeIfPossible(() => store.worktrees.change(path, patch));
  }

  private forget(path: string): void {
    const { store } = this.host;
    store.writeIfPossible(() => store.worktrees.delete(path));
  }

  /** With the record as it is when its turn comes. */
  private async change<Result>(
    id: string,
    act: (worktree: WorktreeRecord) => Promise<Result>,
  ): Promise<Result> {
    const { project, path } = this.find(id);
    return this.inTurn(project, () => act(this.find(path)));
  }

  private inTurn<Result>(project: string, act: () => Promise<Result>): Promise<Result> {
    const queue = this.turns.get(project) ?? new SerialQueue();
    this.turns.set(project, queue);
    return queue.run(act);
  }
}
