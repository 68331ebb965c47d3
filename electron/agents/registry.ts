import { AGENT_IDS, type AgentId, type TargetId } from '../api/model/agents.ts';
import type { Agent, Target } from './agent.ts';
import { aider } from './aider/index.ts';
import { antigravity } from './antigravity/index.ts';
import { claudeCode } from './claude-code/index.ts';
import { cline } from './cline/index.ts';
import { codex } from './codex/index.ts';
import { continueAgent } from './continue/index.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { droid } from './droid/index.ts';
import { gemini } from './gemini/index.ts';
import { kilo } from './kilo/index.ts';
import { opencode } from './opencode/index.ts';
import { pi } from './pi/index.ts';
import type { Runner } from './runner.ts';
import { vscode } from './vscode/index.ts';

/** Its type asks for exactly the agents that api/model/agents.ts names. */
export const DESCRIPTORS: { [Id in TargetId]: Id extends AgentId ? Agent : Target } = {
  pi,
  'claude-code': claudeCode,
  codex,
  gemini,
  copilot,
  opencode,
  kilo,
  cline,
  continue: continueAgent,
  droid,
  cursor,
  aider,
  antigravity,
  vscode,
};

export const AGENTS: readonly Agent[] = AGENT_IDS.map((id) => DESCRIPTORS[id]);

export function agentById(id: string): Agent | undefined {
  return AGENTS.find((agent) => agent.id === id);
}

/** Null for a session that can only be read. */
export function capabilitiesIn(session: { agent: AgentId; nativeId: string }): Runner['capabilities'] | null {
  const runner = agentById(session.agent)?.runner;
  return runner && !runner.cannotOpen?.(session.nativeId) ? runner.capabilities : null;
}

export function runnerOf(id: AgentId): Runner {
  const { runner, name } = DESCRIPTORS[id];
  if (!runner) throw new Error(`${name} has no runner.`);
  return runner;
}
