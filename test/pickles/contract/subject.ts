import { runnerOf } from '../../../electron/agents/registry.ts';
import type { AgentId } from '../../../electron/api/model/agents.ts';
import { setUp } from '../../support/host.ts';

/** The runner under test, with its real agent. */
export function subjectOf(agent: AgentId) {
  return { agent, can: runnerOf(agent).capabilities, setUp: () => setUp({ agent }) };
}

export type Subject = ReturnType<typeof subjectOf>;
