import * as z from 'zod';
import { AGENT_IDS } from '../model/agents.ts';
import { returning } from './table.ts';

/** What was brought to the front: at least one of them. */
export interface Raised {
  pane: boolean;
  window: boolean;
}

/** The payload of a permission hook, and when its process started, in epoch milliseconds. */
const request = z.object({
  agent: z.enum(AGENT_IDS),
  payload: z.record(z.string(), z.unknown()),
  startedAt: z.number(),
});
export type TerminalRequest = z.output<typeof request>;

/** For sessions that run in the person's own terminal. */
export const terminalMethods = {
  goToTerminal: returning<Raised>()(z.object({ id: z.string().min(1) })),
  /** Waits for the person, and returns what the hook is to print. Null is no decision. */
  decideForTerminal: returning<Record<string, unknown> | null>()(request),
};
export type TerminalMethods = typeof terminalMethods;
