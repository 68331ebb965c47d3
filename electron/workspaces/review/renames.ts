// A file that went and one that came are a rename when at least half of their lines are the same, as for git.
import { treePath } from '../snapshots/entry.ts';
import type { Vault } from '../snapshots/vault/vault.ts';
import type { CommitTree } from './commit-tree.ts';
import { Contents } from './contents.ts';
import { diffOf, modesOf, type Shown } from './file-review.ts';
import type { Step } from './own-part.ts';

/** Past this many pairs, only files that are exactly alike are matched. */
const MAX_COMPARED_PAIRS = 2500;
const MIN_LIKENESS = 0.5;
const MOST_PRESSING_FIRST = ['mixed', 'uncommitted', 'committed', 'ignored', 'none'] as const;

interface Side {
  shown: Shown;
  step: Step;
  lines?: Set<string>;
}

function likeness(gone: Side, come: Side): number {
  if (gone.step.before?.kind !== come.step.after?.kind) return 0;
  const [a, b] = [gone, come].map(
    (side) => (side.lines ??= new Set(side.shown.file.diff.match(/(?<=^[-+]).*\S.*/gm))),
  ) as [Set<string>, Set<string>];
  return [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size, 1);
}

async function renamed(gone: Side, come: Side, head?: CommitTree, vault?: Vault): Promise<Shown> {
  const [from, to] = [gone.shown.file, come.shown.file];
  const copies = [...gone.shown.copies, ...come.shown.copies];
  const step = { before: gone.step.before, after: come.step.after };
  const isAlike = step.before?.hash === step.after?.hash;
  // Git has the file under neither name, so a commit would add lines that someone else wrote.
  const isUntracked =
    from.git === 'committed' && to.git === 'uncommitted' && !head?.blobAt(treePath(to.path));
  return {
    file: {
      ...to,
      diffBytes: undefined,
      ...(isAlike ? { diff: '', added: 0, removed: 0 } : await diffOf([step], new Contents(vault, copies))),
      ...modesOf(step),
      status: 'renamed',
      renamedFrom: from.path,
      shared: from.shared || to.shared,
      git: MOST_PRESSING_FIRST.find((state) => state === from.git || state === to.git) ?? to.git,
      ...(isUntracked && { shared: true, git: 'mixed' }),
    },
    steps: new Map([...gone.shown.steps, ...come.shown.steps]),
    copies,
  };
}

export async function withRenames(
  files: readonly Shown[],
  head?: CommitTree,
  vault?: Vault,
): Promise<Shown[]> {
  const sides = (status: 'added' | 'deleted'): Side[] =>
    files.flatMap((shown) => {
      const [step, another] = [...shown.steps.values()].flat();
      const { file } = shown;
      const isPlain = step && !another && !(step.before && step.after) && !file.overwritten;
      // All empty files are alike.
      const isEmpty = file.kind === 'text' && !file.diff;
      return file.status === status && file.git !== 'ignored' && isPlain && !isEmpty ? { shown, step } : [];
    });
  const gone = new Set(sides('deleted'));
  if (gone.size === 0) return [...files];
  const result = new Set(files);
  const join = async (from: Side, to: Side): Promise<void> => {
    gone.delete(from);
    for (const { shown } of [from, to]) result.delete(shown);
    result.add(await renamed(from, to, head, vault));
  };

  const byHash = Map.groupBy(gone, ({ step }) => `${step.before?.kind} ${step.before?.hash}`);
  const others: Side[] = [];
  for (const side of sides('added')) {
    const { after } = side.step;
    const twin = after?.hash && byHash.get(`${after.kind} ${after.hash}`)?.shift();
    if (twin) await join(twin, side);
    else others.push(side);
  }
  for (const side of gone.size * others.length > MAX_COMPARED_PAIRS ? [] : others) {
    const scored = [...gone].map((from) => ({ from, score: likeness(from, side) }));
    const [best] = scored.sort((a, b) => b.score - a.score);
    if (best && best.score >= MIN_LIKENESS) await join(best.from, side);
  }
  return [...result];
}
