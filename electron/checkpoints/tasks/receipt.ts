// Sets what agents say they did against what git sees.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CheckedTask, FileVerdict, OpenWork, Receipt } from '../../api/model/tasks.ts';
import type { Database } from '../../store/database.ts';
import { isRepository } from '../../base/paths.ts';
import { WorktreeTable } from '../../store/worktrees.ts';
import { unmergedIn } from '../../workspaces/worktrees/head.ts';
import { followMovedFolder } from '../moved-folder.ts';
import { finishedCommands, openCommands } from '../commands/queries.ts';
import { foldersAbove } from '../../workspaces/snapshots/entry.ts';
import { workTreeOf } from '../../workspaces/git.ts';
import {
  progressOf,
  publicTask,
  type Scope,
  selectTasks,
  type StoredTask,
  unfinishedTasks,
} from './queries.ts';
import { type WorkspaceRedactor, redactorFor } from '../workspace-redactor.ts';
import { committedSince, headOf, workingTreeOf } from './git-state.ts';

const MAX_TASKS = 500;
const MAX_COMMANDS = 20;
const MAX_UNCLAIMED = 200;

/** Paths, of which any may be a folder that stands for what is in it. */
class Paths {
  private readonly paths: Set<string>;
  private readonly folders: Set<string>;

  constructor(paths: string[]) {
    this.paths = new Set(paths);
    this.folders = new Set(paths.flatMap((path) => ['.', ...foldersAbove(path)]));
  }

  covers(path: string): boolean {
    return [path, ...foldersAbove(path), '.'].some((above) => this.paths.has(above));
  }

  touches(path: string): boolean {
    return this.paths.has(path) || this.folders.has(path);
  }
}

function checked(task: StoredTask, verdictOf: (path: string) => FileVerdict): CheckedTask {
  const files = task.files.map((path) => ({ path, verdict: verdictOf(path) }));
  const any = (...verdicts: FileVerdict[]): boolean =>
    files.some(({ verdict }) => verdicts.includes(verdict));
  const verdict = any('unchanged', 'missing')
    ? 'unconfirmed'
    : any('changed', 'committed', 'unmerged')
      ? 'confirmed'
      : 'unchecked';
  return { ...publicTask(task), files, verdict };
}

function doneTasks(db: Database, scope: Scope): StoredTask[] {
  return selectTasks(db, scope, `status = 'done' ORDER BY revision DESC LIMIT ${MAX_TASKS}`);
}

/** By task: the files that its worker's worktree holds and the base branch lacks. */
async function unmergedFiles(
  db: Database,
  env: NodeJS.ProcessEnv,
  tasks: StoredTask[],
): Promise<Map<number, Paths>> {
  const worktrees = new WorktreeTable(db).all();
  const unmerged = new Map<number, Paths>();
  for (const { id } of tasks) {
    const worktree = worktrees.find(({ task, path }) => task === id && isRepository(path));
    if (worktree) unmerged.set(id, new Paths(await unmergedIn(worktree, env).catch(() => [])));
  }
  return unmerged;
}

async function checkAgainstGit(
  db: Database,
  { workspace, workflow }: Scope,
  env: NodeJS.ProcessEnv,
  tasks: StoredTask[],
): Promise<Pick<Receipt, 'git' | 'done'>> {
  if ((await workTreeOf(workspace, env)) !== workspace)
    return { git: null, done: tasks.map((task) => checked(task, () => 'unchecked')) };

  const [head, tree] = await Promise.all([headOf(workspace, env), workingTreeOf(workspace, env)]);
  const [changed, ignored] = [new Paths(tree.changed), new Paths(tree.ignored)];
  const commits = new Map<string | null, Paths | null>();
  for (const base of new Set(tasks.map(({ baseCommit }) => baseCommit))) {
    const paths = base === head ? [] : await committedSince(workspace, env, base);
    commits.set(base, paths && new Paths(paths));
  }

  const unmerged = await unmergedFiles(db, env, tasks);
  const done = tasks.map((task) =>
    checked(task, (path) => {
      const committed = commits.get(task.baseCommit);
      if (unmerged.get(task.id)?.touches(path)) return 'unmerged';
      if (changed.touches(path)) return 'changed';
      if (committed?.touches(path)) return 'committed';
      if (!committed || /^\.\.(\/|$)/.test(path) || ignored.covers(path)) return 'unchecked';
      if (!existsSync(join(workspace, path))) return 'missing';
      const isInNestedRepository = [...foldersAbove(path)].some((folder) =>
        existsSync(join(workspace, folder, '.git')),
      );
      return isInNestedRepository ? 'unchecked' : 'unchanged';
    }),
  );
  // Whichever workflow the receipt is for.
  const others = workflow === undefined ? [] : doneTasks(db, { workspace });
  const claimed = new Paths([...tasks, ...others].flatMap(({ files }) => files));
  const unclaimedFiles = tree.changed.filter((path) => !claimed.covers(path)).slice(0, MAX_UNCLAIMED);
  return { git: { head, changedFiles: tree.changed.length, unclaimedFiles }, done };
}

export function openWorkOf(db: Database, scope: Scope, redactor: WorkspaceRedactor): OpenWork {
  return {
    progress: progressOf(db, scope),
    unfinished: unfinishedTasks(db, scope.workspace, MAX_TASKS, scope.workflow).map((task) => ({
      ...redactor.task(task),
      files: task.files.map(redactor.redact),
    })),
    openCommands: openCommands(db, scope.workspace).map((one) => redactor.command(one)),
  };
}

export async function receiptOf(
  db: Database,
  { workspace, workflow }: Scope,
  env: NodeJS.ProcessEnv,
  loaded?: WorkspaceRedactor,
): Promise<Receipt> {
  followMovedFolder(db, workspace);
  const redactor = loaded ?? (await redactorFor(db, workspace));
  const scope = { workspace, workflow: workflow && redactor.storedName('workflow', workflow) };
  const open = openWorkOf(db, scope, redactor);
  const tasks = doneTasks(db, scope);
  const commands = finishedCommands(db, workspace).filter(
    ({ status }) => status === 'succeeded' || status === 'unknown',
  );
  const { git, done } = await checkAgainstGit(db, scope, env, tasks);
  const rank = ({ verdict }: CheckedTask): number => Number(verdict !== 'unconfirmed');
  return {
    workspace,
    ...open,
    git: git && { ...git, unclaimedFiles: git.unclaimedFiles.map(redactor.redact) },
    done: done
      .sort((a, b) => rank(a) - rank(b))
      .map((task) => ({
        ...redactor.task(task),
        files: task.files.map((file) => ({ ...file, path: redactor.redact(file.path) })),
      })),
    commands: commands.slice(0, MAX_COMMANDS).map((one) => redactor.command(one)),
  };
}
