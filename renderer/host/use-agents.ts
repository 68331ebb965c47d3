import { type AgentId, BUNDLED_AGENT } from '../../electron/api/model/agents.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { call, inBrowser } from './bridge.ts';

const ask = async (): Promise<AgentId[]> => (inBrowser ? [] : call('drivableAgents', {}));

/** Those that a Pickle can run on. */
export function useAgents(): AgentId[] {
  return useAnswer(ask).value ?? [BUNDLED_AGENT];
}
