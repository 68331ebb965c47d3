// Why a run cannot start, or an agent is given up on, each with its cure.
import { Refusal } from '../../../api/language.ts';
import { finishesWithin } from '../../../base/timing.ts';
import type { RunExit } from '../../runner.ts';

const ANSWER_MS = 90_000;

export function notInstalled(agent: string, program: string): Refusal {
  return new Refusal(
    '{{agent}} is not installed: there is no “{{program}}” on the PATH. Install it, then retry.',
    { agent, program },
  );
}

export function tooOld(agent: string, version: string): Refusal {
  return new Refusal(
    'This {{agent}} is too old to be driven. Update it to {{version}} or later, then retry.',
    { agent, version },
  );
}

/** For an agent that ended, or was ended, before its first answer. */
export function didNotStart({ phrase }: RunExit, program: string): Refusal {
  return new Refusal(
    '{{agent}} did not start ({{cause}}). Check that “{{program}}” runs in a terminal, and update or reinstall it if not. Then retry.',
    { ...phrase.values, program },
  );
}

export function unknownModel(agent: string, model: string): Refusal {
  return new Refusal('{{agent}} has no model called “{{model}}”. Choose another, then retry.', {
    agent,
    model,
  });
}

export function runningElsewhere(): Refusal {
  return new Refusal('Another program is running this session.');
}

/** For a process that is no run. Stop cannot end it, and its Pickle can do nothing else meanwhile. */
export async function answerInTime<Answer>(asked: Promise<Answer>, ms: number = ANSWER_MS): Promise<Answer> {
  const settled = asked.catch(() => undefined);
  if (await finishesWithin(ms, settled)) return asked;
  throw new Refusal('The agent has stopped answering. Try again.');
}
