import { runnerOf } from '../../agents/registry.ts';
import type { AgentMethods } from '../../api/methods/host.ts';
import type { Handlers } from '../../api/methods/table.ts';
import { BUNDLED_AGENT } from '../../api/model/agents.ts';
import type { Core } from '../core.ts';
import { drivableAgents, type KnownLimits } from '../dock/alternatives.ts';

export function agentHandlers(
  { fleet, places, login }: Core,
  limits: KnownLimits,
): Handlers<AgentMethods, unknown> {
  return {
    drivableAgents: () => drivableAgents(places),
    agentLoginCommand: ({ agent }) =>
      agent === BUNDLED_AGENT ? login.command() : runnerOf(agent).loginCommand,
    questions: ({ id }) => [...fleet.find(id).state.activity.questions],
    alternatives: async ({ id }) => limits.alternativesFor(await fleet.find(id).whenLoaded()),
    carryOn: async ({ id, agent, model }) => limits.carryOn(await fleet.find(id).whenLoaded(), agent, model),
  };
}
