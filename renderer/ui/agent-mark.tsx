import type { ReactNode } from 'react';
import type { AgentId } from '../../electron/api/model/session.ts';
import { AGENT_NAMES } from '../../electron/api/model/agents.ts';
import './agent-mark.css';

/** Letters of our own: the agents' logos are their makers' marks. */
const MONOGRAMS: Record<AgentId, string> = {
  pi: 'π',
  'claude-code': 'CC',
  codex: 'Cx',
  gemini: 'Ge',
  copilot: 'Cp',
  opencode: 'OC',
  kilo: 'Ki',
  cline: 'Cl',
  continue: 'Cn',
  droid: 'Dr',
  cursor: 'Cu',
  aider: 'Ai',
};

export function AgentMark({ agent, size = 20 }: { agent: AgentId; size?: number }): ReactNode {
  return (
    <span
      className="agent-mark"
      role="img"
      aria-label={AGENT_NAMES[agent]}
      title={AGENT_NAMES[agent]}
      style={{ width: size, height: size, fontSize: size * 0.48 }}
    >
      {MONOGRAMS[agent]}
    </span>
  );
}
