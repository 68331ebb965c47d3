import type { ReactNode } from 'react';
import { type AgentId, labelOf } from '../../electron/api/model/agents.ts';
import './agent-mark.css';

export function AgentMark({ agent, size = 20 }: { agent: AgentId; size?: number }): ReactNode {
  const { name, mark } = labelOf(agent);
  return (
    <span
      className="agent-mark"
      role="img"
      aria-label={name}
      title={name}
      style={{ width: size, height: size, fontSize: size * 0.48 }}
    >
      {mark}
    </span>
  );
}
