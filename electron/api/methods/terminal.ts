import * as z from 'zod';
import { returning } from './table.ts';

/** What was brought to the front: at least one of them. */
export interface Raised {
  pane: boolean;
  window: boolean;
}

/** For sessions that run in the person's own terminal. */
export const terminalMethods = {
  goToTerminal: returning<Raised>()(z.object({ id: z.string().min(1) })),
};
export type TerminalMethods = typeof terminalMethods;
