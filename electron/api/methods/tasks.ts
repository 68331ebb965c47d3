import * as z from 'zod';
import { returning } from './table.ts';
import type { ActiveWorkspace, Gain, OpenWork, Progress, Receipt, Task } from '../model/tasks.ts';

const inWorkspace = z.object({ workspace: z.string() });

/** These only read, and settle commands whose process is gone, so `pickle explore` may serve them. */
export const taskReadMethods = {
  checkpointWorkspaces: returning<ActiveWorkspace[]>()(z.object({})),
  openWork: returning<OpenWork>()(inWorkspace),
  workReceipt: returning<Receipt>()(inWorkspace),
  gain: returning<Gain>()(inWorkspace),
  /** `workflows` are those that the session's conversation names: an MCP server is not told who calls it. */
  taskProgress: returning<(Progress & { next: string | null }) | null>()(
    z.object({ cwd: z.string(), nativeId: z.string(), workflows: z.array(z.string()) }),
  ),
};

export const taskMethods = {
  ...taskReadMethods,
  dismissTask: returning<Task>()(inWorkspace.extend({ taskId: z.int() })),
};
export type TaskMethods = typeof taskMethods;
