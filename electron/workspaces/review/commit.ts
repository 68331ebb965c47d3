// Commits chosen changes through an index of its own, so that what the person has staged stays as it is.
import { existsSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal, t } from '../../api/language.ts';
import type { ToolOutcome } from '../../api/model/changes.ts';
import { GIT_MODE } from '../../api/model/git-modes.ts';
import { type Errand, runAsPerson } from '../as-person.ts';
import { git, gitText } from '../git.ts';
import { readable, type TreePath } from '../snapshots/entry.ts';
import { aliasesAmong, foldsNames } from '../snapshots/scan/spellings.ts';
import { type Checkout, commitAtHead } from './checkout.ts';
import type { CommitTree } from './commit-tree.ts';
import type { Intake } from './file-review.ts';
import {
  type CatchUp,
  changesBetween,
  followCommit,
  type GitEntry,
  indexInfo,
  listOf,
  orRefuse,
  planStaging,
  readIndex,
  refuseIfMarked,
  saveConverted,
} from './staging.ts';

/** With one of these, a commit would conclude it with only some of its files. */
const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

/**
 * Git goes on if the host dies, and an index left behind would take the commit back with the person's next one. So
 * the shell that commits also moves the index, unless someone has changed it: as planned, then by what hooks rewrote.
 * The output goes through a relay, since a hook that printed to a dead host would die with the person's edits put aside.
 * Its arguments are our folder, the former commit and the planned tree. An alias runs in git's shell on any system.
 */
const COMMIT = `alias.pickle-commit=!run() {
  { GIT_INDEX_FILE="$1/index" git commit --file=-; echo $? >"$1/code"; } 2>&1 |
    { (cat; cat >/dev/null) <&3 & } 3<&0
  exec 2>/dev/null
  [ "$(git rev-parse HEAD)" != "$2" ] &&
    GIT_INDEX_FILE="$1/index" git diff-index --cached --quiet HEAD -- &&
    git ls-files -z -v --stage | cmp -s - "$1/staged" &&
    git update-index --replace -z --index-info <"$1/plan" &&
    git read-tree -i -m "$3" HEAD
  [ "$(cat "$1/code")" = 0 ]
}; run`;

async function operationIn({ root, env, gitFolder }: Checkout): Promise<string | undefined> {
  // A reftable repository keeps some of them as refs.
  const hasTable = existsSync(join(gitFolder, 'reftable'));
  for (const [name, operation] of Object.entries(UNDER_WAY)) {
    const isRef = hasTable && name.endsWith('_HEAD');
    if (existsSync(join(gitFolder, name))) return operation;
    if (isRef && (await gitText(root, env, ['rev-parse', '--verify', '--quiet', name]))) return operation;
  }
  return undefined;
}

async function stage(
  head: CommitTree,
  intakes: Map<TreePath, Intake>,
  errand: Errand,
  index: string,
): Promise<void> {
  const paths: Record<Extract<Intake, string>, TreePath[]> = { file: [], removal: [] };
  const entries = new Map<TreePath, GitEntry>();
  for (const [path, intake] of intakes) {
    if (typeof intake === 'string') paths[intake].push(path);
    else {
      const isExecutable = (head.blobAt(path)?.mode === GIT_MODE.executable) !== intake.flipsExecutable;
      entries.set(path, {
        mode: isExecutable ? GIT_MODE.executable : GIT_MODE.plain,
        id: await saveConverted(intake.bytes, path, head.blobAt(path), errand),
      });
    }
  }
  const update = ['update-index', '--add', '--remove', '--replace', '-z'];
  // Forced, since git may still find the file under another spelling.
  if (paths.removal.length > 0)
    await orRefuse([...update, '--force-remove', '--stdin'], errand, { input: listOf(paths.removal), index });
  if (paths.file.length > 0)
    await orRefuse([...update, '--stdin'], errand, { input: listOf(paths.file), index });
  if (entries.size > 0)
    await orRefuse([...update, '--index-info'], errand, { input: indexInfo(entries), index });
}

/** Half of a change of case would leave two files or folders, of which this disk can check out only one. */
async function refuseIfDoubled({ root, env }: Checkout, from: string, tree: string): Promise<void> {
  if (!foldsNames(root)) return;
  const namesIn = async (id: string): Promise<TreePath[]> =>
    (await git(root, env, ['ls-tree', '-r', '-t', '-z', '--name-only', id])).toString('latin1').split('\0');
  const doubled = aliasesAmong(root, await namesIn(tree));
  const former = new Set(doubled.size > 0 ? await namesIn(from) : []);
  for (const [other, path] of doubled) {
    if (former.has(other) && former.has(path)) continue;
    throw new Refusal('The commit would hold both {{path}} and {{other}}. Commit the whole rename.', {
      path: readable(path),
      other: readable(other),
    });
  }
}

async function isTreeOf(index: string, commit: string | null, errand: Errand): Promise<boolean> {
  return (
    await runAsPerson(['git', 'diff-index', '--cached', '--quiet', commit ?? 'HEAD', '--'], errand, { index })
  ).ok;
}

export async function commitFiles(
  checkout: Checkout,
  intakes: Map<TreePath, Intake>,
  { message, catchUp, signal }: { message: string; catchUp: CatchUp; signal: AbortSignal },
): Promise<ToolOutcome & { commit: string | null; rewritten: TreePath[] }> {
  const { root, env, gitFolder, head } = checkout;
  const operation = await operationIn(checkout);
  if (operation)
    throw new Refusal('A {{operation}} is under way in this repository. Finish it first.', { operation });
  const errand = { cwd: root, env };
  const { listing, index: staged } = await readIndex(errand);
  refuseIfMarked(staged, intakes.keys());
  // A commit of a host that has died may still be using another.
  const folder = await mkdtemp(join(gitFolder, 'pickle-commit-'));
  const index = join(folder, 'index');
  try {
    const from = head.commit ?? (await orRefuse(['mktree'], errand));
    // This starts from the person's index, whose times spare git reading every file, and does not write to it.
    await orRefuse(['read-tree', `--index-output=${index}`, '--reset', from], errand);
    await stage(head, intakes, { ...errand, signal }, index);
    const tree = await orRefuse(['write-tree'], errand, { index });
    await refuseIfDoubled(checkout, from, tree);
    const plan = await planStaging(staged, { from, to: tree }, catchUp, errand);
    await Promise.all([
      writeFile(join(folder, 'staged'), listing),
      writeFile(join(folder, 'plan'), indexInfo(plan)),
    ]);
    // On top of a later commit, this index would take that commit back.
    if ((await commitAtHead(checkout)) !== head.commit)
      throw new Refusal('Another commit was made meanwhile, so nothing was committed. Try again.');

    const { ok, output } = await runAsPerson(
      ['git', '-c', COMMIT, 'pickle-commit', folder, from, tree],
      { ...errand, signal },
      { input: message },
    );
    const commit = await commitAtHead(checkout);
    // Stopped during a hook that runs afterwards, git fails though it has committed.
    const isOurs = ok || (commit !== head.commit && (await isTreeOf(index, commit, errand)));
    if (!commit || !isOurs) return { ok: false, output, commit: null, rewritten: [] };
    const isCaughtUp = await followCommit({ index: staged, plan, tree }, { from, to: commit }, errand);
    const warning = t(
      'Another program holds git’s index, so the committed files still show as changed. Run “git reset” on them.',
    );
    const rewritten = [...(await changesBetween(tree, commit, errand)).keys()];
    return { ok: true, commit, rewritten, output: isCaughtUp ? output : `${output}\n${warning}` };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
