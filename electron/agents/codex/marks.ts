// How the runner marks what it sends, so that the reader knows it again. Rollouts hold these: a stored format.

/** Codex's other clients set ids on their messages too. */
export const CLIENT_ID_PREFIX = 'pickle-hud:';

/** An answer to an approval has no room for words, so they follow as a message that starts with this. */
export const REFUSAL_PREFIX = 'I refused that request, for this reason:\n';

/** What the terminal sends when the person accepts a plan. */
export const ACCEPTS_PLAN = 'Implement the plan.';

/** A command that a script runs has one id in the file and another while it streams, so it goes by its words. */
export function commandKey(command: string): string {
  return `$ ${command}`;
}
