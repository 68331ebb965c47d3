// A world whose project is a repository with one commit.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { storeIn, toolsOf } from '../checkpoints/tasks/project.ts';
import { hostIn, pickleOn } from '../support/host.ts';
import { createWorld, type World } from '../support/world.ts';
import { gitIn } from '../workspaces/work-tree.ts';

export function checkoutAt(root: string, { home }: World) {
  const git = (...args: string[]) => gitIn(root, home)(...args).trimEnd();
  const write = (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  };
  return {
    root,
    git,
    write,
    has: (path: string) => existsSync(join(root, path)),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    head: () => git('rev-parse', 'HEAD'),
    branches: () => git('branch', '--format=%(refname:short)').split('\n'),
    commit(files: Record<string, string>, message = 'Work') {
      write(files);
      git('add', '--force', '--', ...Object.keys(files));
      git('commit', '-m', message, '--', ...Object.keys(files));
    },
  };
}

export async function repositoryWorld(options?: Parameters<typeof createWorld>[0]) {
  const world = await createWorld(options);
  world.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n');
  const main = checkoutAt(world.project, world);
  main.git('init', '--template=', '--initial-branch=main');
  main.commit({ 'cart.txt': 'cart\n', 'app/page.txt': 'page\n', '.gitignore': '.env*\nbuild/\n' }, 'Begin');
  return { world, main };
}

export async function setUpRepository(options?: Parameters<typeof createWorld>[0]) {
  const { world, main } = await repositoryWorld(options);
  const host = await hostIn(world);
  async function inWorktree(request: { cwd?: string; branch?: string; text?: string } = {}) {
    const { id, cwd } = await host.call('createInWorktree', {
      cwd: world.project,
      agent: world.agent,
      ...request,
    });
    const about = async () => (await host.call('worktreeOf', { id }))!;
    return { ...pickleOn(host.call, id), ...checkoutAt((await about()).path, world), cwd, about };
  }
  return { ...host, world, model: world.model, main, inWorktree };
}

/** The project's task queue. A task's detail directs the scripted model. */
export function queueOf(world: World) {
  const { db } = storeIn(world.dataFolder);
  const use = toolsOf(db, { cwd: world.project, env: world.env, agent: 'pi', nativeId: 'planner' });
  return {
    db,
    use,
    add: (tasks: Record<string, string>, workflow = 'tax') =>
      use('enqueue_batch', {
        workflow,
        tasks: Object.entries(tasks).map(([title, detail]) => ({ title, detail })),
      }),
    task: (id: number) => db.prepare('SELECT * FROM tasks WHERE id = ?').get(id) as Record<string, unknown>,
    events: (id: number) =>
      db.prepare('SELECT action FROM task_events WHERE task = ? ORDER BY id').pluck().all(id),
  };
}
