import {
  Circle,
  CircleCheck,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  MessageCircleQuestionMark,
  Shrink,
  Square,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Status } from '../../electron/api/model/session.ts';
import { statusLabel } from '../../electron/api/wording/words.ts';

/** Every status has a shape of its own, so that colour is never the only sign. */
const SHAPES: Record<Status, LucideIcon> = {
  idle: Circle,
  running: LoaderCircle,
  waiting: MessageCircleQuestionMark,
  compacting: Shrink,
  completed: CircleCheck,
  failed: TriangleAlert,
  limited: Hourglass,
  stopped: Square,
  interrupted: Unplug,
};

export function StatusIcon({ status, size = 13 }: { status: Status; size?: number }): ReactNode {
  const Shape = SHAPES[status];
  // The wrapper turns, which the compositor can do without painting.
  return (
    <span className="status-icon" data-status={status} aria-hidden>
      <Shape size={size} strokeWidth={2.4} />
    </span>
  );
}

interface BadgeProps {
  status: Status;
  label?: string;
  title?: string;
}

export function StatusBadge({ status, label = statusLabel(status), title }: BadgeProps): ReactNode {
  return (
    <span className="status-badge" data-status={status} title={title}>
      <StatusIcon status={status} />
      {label}
    </span>
  );
}
