import { BUNDLED_AGENT } from '../model/agents.ts';
import type { Methods } from './host.ts';
import type { Caller } from './table.ts';

/** The one click at a limit: a default brief, a new Pickle on it, and its card. */
export async function continueInPickle(call: Caller<Methods>, id: string): Promise<void> {
  const { text } = await call('handoffBrief', { id, target: BUNDLED_AGENT });
  const pickle = await call('continueInPickle', { id, brief: text });
  await call('open', { id: pickle.id });
}
