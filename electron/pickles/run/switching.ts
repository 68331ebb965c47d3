// The same Pickle goes on in another agent.
import { randomUUID } from 'node:crypto';
import { agentById } from '../../agents/registry.ts';
import { Refusal } from '../../api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../api/model/agents.ts';
import type { Segment } from '../../store/pickles.ts';
import type { PickleModel } from '../state/model.ts';
import { requestFor } from './earlier-segments.ts';

/** Its id is only a wish: some agents choose their own. */
export function newSegment(agent: AgentId): Segment {
  const runner = agentById(agent)?.runner;
  if (!runner) throw new Refusal('{{agent}} can only be watched, not driven.', { agent: AGENT_NAMES[agent] });
  return { agent, nativeId: randomUUID(), file: null, written: false, ownsFile: runner.sessionIsFile };
}

/** A segment in which nothing was said is dropped. An agent that the Pickle was in before gets its session back. */
export async function segmentsEndingIn(
  agent: AgentId,
  { state, services: { sessions } }: PickleModel,
): Promise<Segment[]> {
  const { id, cwd, segments } = state.record;
  const fresh = newSegment(agent);
  const used = state.transcript?.rows.length ? segments : segments.slice(0, -1);
  const before = used.findLast((segment) => segment.agent === agent);
  if (before && before === used.at(-1)) return used;
  const key = `${id} resumed`;
  const read = before && (await sessions.follow(key, requestFor(before, cwd, true, true)).catch(() => null));
  await sessions.unfollow(key);
  const after = read?.transcript.rows.at(-1)?.id;
  return [...used, before && after ? { ...before, after } : fresh];
}
