// What a card asks in order to show a Pickle's conversation and to add to it.
import * as z from 'zod';
import { MAX_QUERY_CHARS } from '../model/catalog.ts';
import { MAX_MESSAGE_CHARS } from '../model/limits.ts';
import type { RowMatches } from '../model/session-views.ts';
import type { SubagentsByCall, Work } from '../model/steps.ts';
import { command, returning } from './table.ts';

const pickle = z.object({ id: z.string().min(1) });

export const readingMethods = {
  /** Of the stretch of steps that holds the row, if one does. */
  pickleWork: returning<Work | null>()(pickle.extend({ rowId: z.string() })),
  pickleSubagents: returning<SubagentsByCall>()(pickle),
  findRows: returning<RowMatches[]>()(pickle.extend({ text: z.string().max(MAX_QUERY_CHARS) })),
  /** What the person sent lately, newest first and each once. */
  recentPrompts: returning<string[]>()(pickle),
  /** The text begins with a `/word` that is no path, and no command of the agent's or the host's. */
  isStrayCommand: returning<boolean>()(pickle.extend({ text: z.string().max(MAX_MESSAGE_CHARS) })),
  /** Goes on in a new session of the same agent. What was said is archived. */
  startOver: command(pickle),
};
export type ReadingMethods = typeof readingMethods;
