import { runnerOf } from '../../../electron/agents/registry.ts';
import type { AgentId } from '../../../electron/api/model/agents.ts';
import { setUp } from '../../support/host.ts';

/** The runner under test, with its real agent. */
export function subjectOf(agent: AgentId) {
  /** Gemini forgets a turn that fails, or is stopped while the model speaks. Its prompt is queued again. */
  const takesBack = agent === 'gemini';
  const { capabilities: can, copyBranch } = runnerOf(agent);
  const branchesInPlace = can.branches && !copyBranch;
  return { agent, takesBack, can, branchesInPlace, setUp: () => setUp({ agent }) };
}

export type Subject = ReturnType<typeof subjectOf>;
