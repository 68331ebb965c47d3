import type { ReactNode } from 'react';
import { type AgentId, labelOf } from '../../electron/api/model/agents.ts';
import './agent-mark.css';

interface MarkProps {
  agent: AgentId;
  size?: number;
  /** Filled for an agent that we run, an outline otherwise. */
  driven?: boolean;
}

export function AgentMark({ agent, size = 20, driven = false }: MarkProps): ReactNode {
  const { name, mark } = labelOf(agent);
  return (
    <span
      className="agent-mark"
      data-driven={driven}
      role="img"
      aria-label={name}
      title={name}
      style={{ width: size, height: size, fontSize: size * 0.48 }}
    >
      {mark}
    </span>
  );
}
