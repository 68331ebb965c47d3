// Commits chosen changes through an index of its own, so that what the person has staged stays as it is.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Refusal, t } from '../../api/language.ts';
import type { ToolOutcome } from '../../api/model/changes.ts';
import { type Errand, runAsPerson } from '../as-person.ts';
import { git, gitText } from '../git.ts';
import { mergeTexts } from '../line-edits.ts';
import { readable, type TreePath } from '../snapshots/entry.ts';
import { type Checkout, commitAtHead } from './checkout.ts';
import type { CommitTree } from './commit-tree.ts';
import type { Intake } from './file-review.ts';

/** With one of these, a commit would conclude it with only some of its files. */
const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};
const RAW_CHANGE = /:\d+ (\d+) (\w+) (\w+) \w+\0([^\0]*)\0/g;
const STAGED = /\d+ (\w+) \d\t([^\0]*)\0/g;
const NO_OBJECT = /^0+$/;
/** An editor's git holds the index for a moment after every commit. */
const LOCK_TRIES = 10;
const LOCK_PAUSE_MS = 200;

type Options = Parameters<typeof runAsPerson>[2];

async function orRefuse(args: string[], errand: Errand, options?: Options): Promise<string> {
  const { ok, output, stdout } = await runAsPerson(['git', ...args], errand, options);
  if (!ok) throw new Refusal('Nothing was committed: {{cause}}', { cause: output.split('\n')[0] ?? '' });
  return stdout.trim();
}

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

function listOf(lines: readonly string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\0`).join(''), 'latin1');
}

async function stage(
  head: CommitTree,
  intakes: Map<TreePath, Intake>,
  errand: Errand,
  index: string,
): Promise<void> {
  const whole: TreePath[] = [];
  const entries: string[] = [];
  for (const [path, intake] of intakes) {
    if (intake === 'file') whole.push(path);
    else {
      const args = ['hash-object', '-w', '--stdin', `--path=${readable(path)}`];
      const id = await orRefuse(args, errand, { input: intake.bytes });
      const isExecutable = (head.blobAt(path)?.mode === '100755') !== intake.flipsExecutable;
      entries.push(`${isExecutable ? '100755' : '100644'} ${id}\t${path}`);
    }
  }
  const update = ['update-index', '--add', '--remove', '--replace', '-z'];
  if (whole.length > 0) await orRefuse([...update, '--stdin'], errand, { input: listOf(whole), index });
  if (entries.length > 0)
    await orRefuse([...update, '--index-info'], errand, { input: listOf(entries), index });
}

/**
 * The person's index follows the commit, as after `git commit -- FILES`. But where they had staged lines that the
 * commit did not take, those stay staged on top of it.
 */
async function catchUpIndex(
  { root, env }: Checkout,
  commit: string,
  intakes: Map<TreePath, Intake>,
  errand: Errand,
): Promise<boolean> {
  const text = async (...args: string[]): Promise<string> => (await git(root, env, args)).toString('latin1');
  const [changes, listing] = await Promise.all([
    text('diff-tree', '-r', '-z', '--root', '--no-commit-id', commit),
    text('ls-files', '-z', '--stage'),
  ]);
  const staged = new Map([...listing.matchAll(STAGED)].map(([, id, path]) => [path, id]));
  const textOf = async (id?: string): Promise<string> =>
    !id || NO_OBJECT.test(id) ? '' : text('cat-file', 'blob', id);
  const entries: string[] = [];
  for (const [, mode = '', before = '', after = '', path = ''] of changes.matchAll(RAW_CHANGE)) {
    const id = staged.get(path);
    let next: string | undefined = after;
    if (id && id !== before && id !== after && intakes.get(path) !== 'file' && !NO_OBJECT.test(after)) {
      const merged = mergeTexts(await textOf(before), await textOf(id), await textOf(after));
      const input = merged === undefined ? undefined : Buffer.from(merged, 'latin1');
      next = input && (await orRefuse(['hash-object', '-w', '--stdin'], errand, { input }));
    }
    if (next) entries.push(`${mode} ${next}\t${path}`);
  }
  for (let tries = 0; tries < LOCK_TRIES; tries++) {
    const args = ['update-index', '--replace', '-z', '--index-info'];
    if ((await runAsPerson(['git', ...args], errand, { input: listOf(entries) })).ok) {
      // The new entries have no times yet, and plumbing would take their files for changed.
      await runAsPerson(['git', 'update-index', '-q', '--refresh'], errand);
      return true;
    }
    await pause(LOCK_PAUSE_MS);
  }
  return false;
}

export async function commitFiles(
  checkout: Checkout,
  intakes: Map<TreePath, Intake>,
  message: string,
  signal: AbortSignal,
): Promise<ToolOutcome & { commit: string | null }> {
  const { root, env, gitFolder, head } = checkout;
  const operation = await operationIn(checkout);
  if (operation)
    throw new Refusal('A {{operation}} is under way in this repository. Finish it first.', { operation });
  const errand = { cwd: root, env };
  const index = join(gitFolder, 'pickle-index');
  try {
    // This starts from the person's index, whose times spare git reading every file, and does not write to it.
    const tree = head.commit ? ['--reset', head.commit] : ['--empty'];
    await orRefuse(['read-tree', `--index-output=${index}`, ...tree], errand);
    await stage(head, intakes, { ...errand, signal }, index);
    // On top of a later commit, this index would take that commit back.
    if ((await commitAtHead(checkout)) !== head.commit)
      throw new Refusal('Another commit was made meanwhile, so nothing was committed. Try again.');

    const { ok, output } = await runAsPerson(
      ['git', 'commit', '--file=-'],
      { ...errand, signal },
      { input: message, index },
    );
    const commit = await commitAtHead(checkout);
    // Stopped during a hook that runs afterwards, git fails though it has committed.
    const isOurs = ok || (commit !== head.commit && (await isTreeOf(index, commit, errand)));
    if (!commit || !isOurs) return { ok: false, output, commit: null };
    const isCaughtUp = await catchUpIndex(checkout, commit, intakes, errand);
    const warning = t(
      'Another program holds git’s index, so the committed files still show as changed. Run “git reset” on them.',
    );
    return { ok: true, commit, output: isCaughtUp ? output : `${output}\n${warning}` };
  } finally {
    await rm(index, { force: true });
  }
}

async function isTreeOf(index: string, commit: string | null, errand: Errand): Promise<boolean> {
  return (
    await runAsPerson(['git', 'diff-index', '--cached', '--quiet', commit ?? 'HEAD', '--'], errand, { index })
  ).ok;
}
