import { createRedactor } from '../../handoff/redaction/redact.ts';
import type { Database } from '../../store/database.ts';
import { redactPatternsOf } from '../workspace-redactor.ts';
import { storeWithBacklog } from './backlog.ts';

/** For a reader of the store that is no hook: takes in the events that hooks had to leave waiting. */
export function catchUpOnHooks(db: Database, dataFolder: string): Promise<void> {
  return storeWithBacklog(db, dataFolder, createRedactor(redactPatternsOf(db)));
}
