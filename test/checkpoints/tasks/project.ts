// A scratch repository and store, with the tools called directly.
import { mkdirSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import { TEAM_TOOLS } from '../../../electron/checkpoints/tasks/team-tools.ts';
import { TASK_TOOLS, type TaskContext } from '../../../electron/checkpoints/tasks/tools.ts';
import type { Database } from '../../../electron/store/database.ts';
import { Store } from '../../../electron/store/store.ts';
import { workTree } from '../../workspaces/work-tree.ts';

export function toolsOf(db: Database, context: TaskContext) {
  return async (name: string, input: object = {}) =>
    JSON.parse(
      await [...TASK_TOOLS, ...TEAM_TOOLS].find((tool) => tool.name === name)!.run(db, context, input),
    );
}

export function storeIn(dataFolder: string) {
  mkdirSync(dataFolder, { recursive: true });
  const store = new Store(dataFolder);
  onTestFinished(() => store.close());
  return store;
}

export function project(files?: Record<string, string>) {
  const tree = workTree(files);
  const store = storeIn(tree.dataFolder);
  const session = (nativeId: string, cwd = tree.root) =>
    toolsOf(store.db, { cwd, env: tree.env, agent: 'pi', nativeId });
  const use = session('first');
  const enqueue = (...titles: string[]) =>
    use('enqueue_batch', { workflow: 'tax', tasks: titles.map((title) => ({ title })) });
  return { ...tree, store, db: store.db, session, use, enqueue };
}
