// Looking over all Pickles, and tidying the dock.
import * as z from 'zod';
import { MAX_GROUP_CHARS } from '../model/tile-groups.ts';
import type { UsageRow } from '../model/usage.ts';
import { command, returning } from './table.ts';

/** What the overview shows beyond a summary. It takes work to find out, so only the overview asks. */
export interface Particulars {
  branch: string | null;
  /** Of all its sessions and their subagents. */
  usage: UsageRow;
}

const pickle = z.object({ id: z.string().min(1) });

export const overviewMethods = {
  /** By Pickle id, for those that are not archived. */
  particulars: returning<Record<string, Particulars>>()(z.object({})),
  /** The catalog's ids for the sessions that it has been in. */
  sessionIds: returning<string[]>()(pickle),
  /** The agent's last words in its last turn, whole. */
  lastReply: returning<string>()(pickle),
  /** Its result, failure or shared-file warning no longer needs the person. A question still does. */
  dismiss: command(pickle),
  markUnread: command(pickle),
  /** An empty name takes them out of the person's groups. */
  regroup: command(z.object({ ids: z.array(z.string()), group: z.string().trim().max(MAX_GROUP_CHARS) })),
};
export type OverviewMethods = typeof overviewMethods;
