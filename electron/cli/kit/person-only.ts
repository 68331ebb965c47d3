import { PICKLE_VARIABLE } from '../../agents/runner.ts';
import { Refusal } from '../../api/language.ts';

/** For what loses work, or has the host run a command outside the agent's own guard rails. */
export function requirePerson(): void {
  if (process.env[PICKLE_VARIABLE])
    throw new Refusal('Only the person can do that, not an agent that Pickle HUD runs.');
}
