import { inert } from '../../api/inert.ts';
import { Refusal, t } from '../../api/language.ts';
import type { ChangedFile, Changes, ChangeScope, ToolOutcome } from '../../api/model/changes.ts';
import { keptBecause, type RestoreOutcome } from '../../api/model/file-restore.ts';
import { realPath } from '../roots.ts';
import { contentOf, isSaved, type Saved, type Step, type TreePath } from '../snapshots/entry.ts';
import type { FileSnapshots } from '../snapshots/file-snapshots.ts';
import type { Disk } from '../snapshots/scan/disk.ts';
import { stampOf, statsOf } from '../snapshots/scan/stamps.ts';
import type { Vault } from '../snapshots/vault/vault.ts';
import { checkedOut, Conversions } from './checked-out.ts';
import { branchWorkOf, checkoutOf, noRepository } from './checkout.ts';
import { intakesOf } from './choice.ts';
import { commitFiles } from './commit.ts';
import { Contents } from './contents.ts';
import type { Shown } from './file-review.ts';
import type { Subject } from './history.ts';
import { caughtUp, takenBack, withoutSetAside } from './own-part.ts';
import { readReview, type Review, shownIn } from './review.ts';
import type { CatchUp } from './staging.ts';
import { untilChanged } from './until-changed.ts';

const FORGET_MS = 5 * 60_000;
/** Of all diffs in one answer. Files past it are listed without theirs. */
const MAX_DIFF_CHARS = 32_000_000;

function withinBudget(shown: readonly Shown[]): ChangedFile[] {
  let left = MAX_DIFF_CHARS;
  return shown.map(({ file }) => {
    const size = file.diff.length + (file.diffBytes?.length ?? 0);
    if (size > left) return { ...file, kind: 'large', diff: '', diffBytes: undefined };
    left -= size;
    return file;
  });
}

function refuseIfKept({ kept: [first] }: RestoreOutcome): void {
  if (first)
    throw new Refusal('{{path}} was left as it is: {{why}}.', {
      path: first.path,
      why: keptBecause(first.why),
    });
}

/** The files with a revert's steps taken back, and what was written since kept. Undefined unless all of them merge. */
async function withoutRevert(
  steps: readonly Step[],
  vault: Vault,
  disk: Disk,
): Promise<Map<TreePath, Saved | null> | undefined> {
  const contents = new Contents(vault);
  const wanted = new Map(steps.map(({ path, before }) => [path, before]));
  for (const { path, before, after } of steps) {
    if (before?.kind === 'folder' || after?.kind === 'folder') continue;
    const version = await takenBack([{ before, after }], contentOf(await disk.save(path)), contents);
    const bytes = version && (await contents.bytesOf(version));
    if (version === undefined || (version && !isSaved(version))) return undefined;
    if (bytes) await vault.save(bytes);
    wanted.set(path, version);
  }
  return wanted;
}

/** Answers what each Pickle changed, and commits that or takes it back. It remembers its last review of each. */
export class Reviewer {
  private readonly last = new Map<string, { review: Review; forgetting: NodeJS.Timeout }>();

  constructor(
    private readonly snapshots: FileSnapshots,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** As the files are now, with what each of `scopes` shows. */
  async read(subject: Subject, ...scopes: ChangeScope[]): Promise<{ review: Review; shown: Shown[] }> {
    const { id, cwd, ownBranch } = subject;
    if (!cwd) throw new Refusal('This session does not say which folder it worked in.');
    const gitRoot = this.snapshots.rootOf(cwd);
    const root = gitRoot ?? (await this.formerRootOf(subject)) ?? realPath(cwd);
    const before = this.last.get(id)?.review;
    const last = before?.root === root ? before : undefined;
    const checkout = gitRoot ? await checkoutOf({ root, env: this.env }, last?.checkout) : undefined;
    const stamps = new Map(checkout?.stamps);
    const branchWork =
      checkout && ownBranch ? await branchWorkOf(checkout, ownBranch, last?.branchWork) : undefined;
    return this.snapshots.read(root, async (vault) => {
      const vaultFile = this.snapshots.fileFor(root);
      stamps.set(vaultFile, stampOf(statsOf(vaultFile)));
      // Another caller's review may have been made while this one waited for the vault.
      const review = await readReview(
        subject,
        { root, checkout, branchWork },
        stamps,
        vault,
        this.last.get(id)?.review,
      );
      this.forget(id);
      this.last.set(id, { review, forgetting: setTimeout(() => this.forget(id), FORGET_MS).unref() });
      const shown: Shown[][] = [];
      for (const scope of scopes) shown.push(await shownIn(review, scope, vault));
      return { review, shown: shown.flat() };
    });
  }

  async changes(subject: Subject, scope: ChangeScope): Promise<Changes> {
    const { review, shown } = await this.read(subject, scope);
    const { revision, root, checkout, history, leftOut, undo } = review;
    return {
      revision,
      workspace: root,
      isRepository: checkout !== undefined,
      branch: checkout?.branch ?? null,
      files: withinBudget(shown),
      leftOut,
      outside: history.outside,
      turns: history.turns,
      undo,
    };
  }

  async untilMoved(id: string, revision: string, signal: AbortSignal): Promise<void> {
    const review = this.last.get(id)?.review;
    if (review?.revision === revision) await untilChanged(review.stamps, signal);
  }

  async commit(
    subject: Subject,
    { message, paths, cwd }: { message: string; paths?: string[]; cwd?: string },
    signal: AbortSignal,
  ): Promise<ToolOutcome & { commit: string | null }> {
    if (!message.trim()) throw new Refusal('A commit needs a message.');
    const { review, shown } = await this.read(subject, 'all', 'uncommitted');
    const { root, checkout, history } = review;
    if (!checkout) throw noRepository(root);
    const { intakes, whole } = intakesOf(review, shown, paths, cwd);
    const conversions = new Conversions(checkout, [...intakes.keys()]);
    const catchUp: CatchUp = (path, staged) =>
      this.snapshots.read(root, async (vault) => {
        const contents = new Contents(vault);
        const steps = await withoutSetAside(history.files.get(path)?.steps ?? [], contents);
        const versions = steps.flatMap(({ before, after }) => [before, after]);
        const version = await checkedOut(staged, staged?.bytes, { path, versions, contents, conversions });
        const latest = await caughtUp(version, steps, contents);
        return latest === version ? undefined : latest && contents.bytesOf(latest);
      });
    const recorded = [...intakes.keys()].filter((path) => history.files.get(path)?.steps.length);
    const claim =
      recorded.length > 0 && (await this.snapshots.watch(root, subject.id, recorded).catch(console.error));
    const { rewritten, ...outcome } = await commitFiles(checkout, intakes, { message, catchUp, signal });
    // The lines that a hook formatted are still the Pickle's. Any other file may have been saved by the person.
    if (claim && rewritten.length > 0) await claim(rewritten).catch(console.error);
    const notes = [...(outcome.commit ? whole : [])].map((path) =>
      t('{{path}} was committed whole, with any changes that are not this Pickle’s.', { path: inert(path) }),
    );
    return { ...outcome, output: [outcome.output, ...notes].join('\n') };
  }

  async revert(subject: Subject, scope: ChangeScope, path: string): Promise<void> {
    const { review, shown } = await this.read(subject, scope);
    const chosen = shown.find(({ file }) => file.path === path);
    if (!chosen) throw new Refusal('This Pickle has not changed {{path}}.', { path });
    const noCopy = new Refusal('There is no copy of {{path}} from before those changes.', { path });
    if (chosen.steps.size === 0) throw noCopy;

    const outcome = await this.snapshots.revert(review.root, subject.id, async (vault, disk) => {
      const contents = new Contents(vault, chosen.copies);
      const wanted = new Map<TreePath, Saved | null>();
      disk.tellApart(review.files.keys());
      for (const [part, steps] of chosen.steps) {
        const version = await takenBack(steps, contentOf(await disk.save(part)), contents);
        if (version === undefined)
          throw new Refusal('The same lines of {{path}} have been changed since, so it was left as it is.', {
            path,
          });
        const bytes = await contents.bytesOf(version);
        if (!bytes || (version && !isSaved(version))) throw noCopy;
        if (version) await vault.save(bytes);
        wanted.set(part, version);
      }
      return wanted;
    });
    refuseIfKept(outcome);
  }

  async undoRevert(id: string): Promise<void> {
    refuseIfKept(await this.snapshots.undoRevert(id, withoutRevert));
  }

  private forget(id: string): void {
    clearTimeout(this.last.get(id)?.forgetting);
    this.last.delete(id);
  }

  /** A worktree may have been removed, or a repository may have lost its `.git`. */
  private async formerRootOf({ receipts, cwd }: Subject): Promise<string | null> {
    const key = Object.keys(receipts).at(-1);
    return key === undefined ? null : this.snapshots.rootWith(key, cwd);
  }
}
