// Decides a new worktree's branch and folder. Every refusal for bad input comes from here, before any change.
import { createHash, randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import { Refusal } from '../../api/language.ts';
import type { WorktreePlace } from '../../api/model/worktrees.ts';
import { foldName, isWithin } from '../../base/paths.ts';
import { realPath } from '../roots.ts';
import { WORKTREES_FOLDER } from '../worktree-paths.ts';
import { branchRef, Checkout, foldersAbove } from './checkout.ts';

const BRANCH_PREFIX = 'pickle';
const NAME_WORDS = 5;
const NAME_CHARS = 40;

export interface Origin {
  checkout: Checkout;
  start: string;
  /** Null for a detached `HEAD`. */
  branch: string | null;
}

export interface Wish {
  /** A new branch, or one that is not checked out. */
  branch?: string;
  /** What to name a branch after, if none is given. */
  words?: string;
  task?: number;
}

export interface Plan extends WorktreePlace {
  start: string;
  ownsBranch: boolean;
}

export async function originOf(cwd: string, env: NodeJS.ProcessEnv): Promise<Origin> {
  const checkout = await Checkout.containing(cwd, env);
  const [start, branch] = await Promise.all([
    checkout.commitOf('HEAD'),
    checkout.run('branch', '--show-current'),
  ]);
  if (!start)
    throw new Refusal('{{folder}} has no commits yet, and a worktree starts from one.', {
      folder: checkout.root,
    });
  return { checkout, start, branch: branch || null };
}

function slugOf(text: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, NAME_CHARS)
    .replace(/^-|-$/g, '');
}

/** A branch gets pushed, so only plain words go into its name: never a key, a path or an address. */
function nameFor({ words = '', task }: Wish): string {
  const [line = ''] = words.trim().split('\n', 1);
  const plain = line.split(/\s+/, 50).filter((word) => /^\p{L}\p{Ll}{0,14}[.,:;!?]?$/u.test(word));
  const lead = task === undefined ? '' : `task ${task}`;
  return slugOf([lead, ...plain.slice(0, NAME_WORDS)].join(' ')) || randomBytes(3).toString('hex');
}

async function branchesOf(checkout: Checkout): Promise<string[]> {
  return (await checkout.run('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads')).split('\n');
}

/** A branch is a file, so on a Mac `Main` is `main`, and `fix/a` beside `Fix/b` becomes `Fix/a`. */
function lookalikeOf(branch: string, branches: string[]): string | undefined {
  const own = new Map([...foldersAbove(branch), branch].map((part) => [foldName(part), part]));
  return branches.find((name) =>
    [...foldersAbove(name), name].some((part) => (own.get(foldName(part)) ?? part) !== part),
  );
}

async function freeBranch(checkout: Checkout, wish: Wish): Promise<string> {
  const branches = await branchesOf(checkout);
  const taken = branches.map(foldName);
  // A branch and a folder of branches cannot have one name.
  const isPrefixTaken = taken.includes(BRANCH_PREFIX) || lookalikeOf(BRANCH_PREFIX, branches);
  const stem = `${BRANCH_PREFIX}${isPrefixTaken ? '-' : '/'}${nameFor(wish)}`;
  let branch = stem;
  for (let number = 2; taken.some((name) => `${name}/`.startsWith(`${branch}/`)); number++)
    branch = `${stem}-${number}`;
  return branch;
}

async function requireUsable(checkout: Checkout, branch: string): Promise<void> {
  const isLegal =
    !/^-|^(HEAD|@)$|\0/.test(branch) && (await checkout.ask(['check-ref-format', branchRef(branch)])).yes;
  if (!isLegal) throw new Refusal('git does not allow “{{branch}}” as the name of a branch.', { branch });
  const folder = await checkout.holderOf(branch);
  if (folder)
    throw new Refusal('The branch {{branch}} is already checked out in {{folder}}.', { branch, folder });
  const branches = await branchesOf(checkout);
  if (branches.includes(branch)) return;
  const lookalike = lookalikeOf(branch, branches);
  if (lookalike)
    throw new Refusal('A new branch {{branch}} would be confused with {{other}}. Choose another name.', {
      branch,
      other: lookalike,
    });
  // A new branch would have none of that one's commits, and might hide it from git.
  const namesakes = ['tags', 'remotes', 'remotes/*'].map((place) => `refs/${place}/${branch}`);
  const listing = await checkout.run('for-each-ref', '--format=%(refname:lstrip=1)', ...namesakes);
  const other = listing.split('\n').find((name) => name.endsWith(`/${branch}`));
  if (other)
    throw new Refusal(
      'A new branch {{branch}} would be confused with {{other}}. Make a local branch of that first, or choose another name.',
      { branch, other },
    );
}

/** Many build tools fail in a path with a space, and on macOS the data folder's has one. */
function folderFor(project: string, dataFolder: string, home: string): string {
  const places = [dataFolder, join(home, '.pickle-hud')]
    .map(realPath)
    .filter((place) => !isWithin(project, place));
  const place = places.find((one) => !/\s/.test(one)) ?? places[0];
  if (!place)
    throw new Refusal('A worktree has to be outside {{folder}}, and the data folder is inside it.', {
      folder: project,
    });
  const hash = createHash('sha256').update(project).digest('hex').slice(0, 8);
  // Composed, because a session is in a worktree by its recorded folder, and Claude Code composes that.
  const name = basename(project)
    .normalize()
    .replace(/[^\p{L}\p{N}._]+/gu, '-');
  return join(place, WORKTREES_FOLDER, `${name}-${hash}`);
}

/** One that is made from another of ours, its `parent`, belongs where that does. */
export async function planWorktree(
  origin: Origin,
  wish: Wish,
  {
    dataFolder,
    home,
    parent,
    isTaken,
  }: { dataFolder: string; home: string; parent?: WorktreePlace; isTaken: (path: string) => boolean },
): Promise<Plan> {
  const { checkout } = origin;
  const { project, base } = parent ?? { project: checkout.root, base: origin.branch };
  if (wish.branch !== undefined) await requireUsable(checkout, wish.branch);
  const branch = wish.branch ?? (await freeBranch(checkout, wish));
  const existing = await checkout.commitOf(branchRef(branch));
  const stem = join(folderFor(project, dataFolder, home), slugOf(branch.replace(/^pickle\//, '')) || 'work');
  let path = stem;
  for (let number = 2; isTaken(path); number++) path = `${stem}-${number}`;
  return { path, project, branch, base, start: existing ?? origin.start, ownsBranch: !existing };
}
