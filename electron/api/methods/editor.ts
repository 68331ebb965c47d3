import * as z from 'zod';
import { command } from './table.ts';

export const editorMethods = {
  /** A relative `path` is taken from `cwd`, and `~/` from the home folder. */
  openInEditor: command(
    z.object({
      path: z.string().min(1).max(4096),
      cwd: z.string().optional(),
      line: z.int().min(1).optional(),
    }),
  ),
};
export type EditorMethods = typeof editorMethods;
