import type { Methods } from '../api/methods/host.ts';

/**
 * All that a browser may call. Nothing here may reach a model, or write anything but curation and the outcomes
 * of abandoned commands. Programs run only to read: git for receipts and briefs, and macOS's process listers.
 */
export const ALLOWED_METHODS = [
  'snapshot',
  'sessions',
  'browseSessions',
  'sessionNews',
  'unreadableSessions',
  'sessionOverview',
  'sessionTimeline',
  'sessionRows',
  'sessionWork',
  'sessionSubagents',
  'sessionMatches',
  'usage',
  'handoffBrief',
  'handoffTargets',
  'actionMarks',
  'markAction',
  'checkpointWorkspaces',
  'openWork',
  'workReceipt',
  'gain',
] as const satisfies readonly (keyof Methods)[];
