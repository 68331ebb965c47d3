import { CHECKPOINT_TABLES } from './schema/checkpoints.ts';
import { CURATION_TABLES } from './schema/curation.ts';
import { FACT_TABLES } from './schema/facts.ts';
import { HOOK_TABLES } from './schema/hooks.ts';
import { LINK_PLACE_TABLES } from './schema/link-places.ts';
import { PICKLE_TABLES } from './schema/pickles.ts';
import { TASK_TABLES } from './schema/tasks.ts';
import { UNSENT_TABLES } from './schema/unsent.ts';
import { WORKSPACE_TABLES } from './schema/workspaces.ts';
import { WORKTREE_TABLES } from './schema/worktrees.ts';

/** Step N takes a store from format N to N + 1. A released step never changes, nor does anything in schema/. */
export const MIGRATIONS: readonly string[] = [
  PICKLE_TABLES + CURATION_TABLES + CHECKPOINT_TABLES + TASK_TABLES,
  FACT_TABLES + HOOK_TABLES + WORKTREE_TABLES,
  UNSENT_TABLES,
  LINK_PLACE_TABLES,
  WORKSPACE_TABLES,
];
