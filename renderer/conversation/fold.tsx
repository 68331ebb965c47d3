import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';

export interface FoldState {
  open: boolean;
  onToggle: () => void;
}

const SHOWN_PIXELS = 160;

/** At the foot of the view, a fold would open out of sight. */
function showBelow(line: Element): void {
  const list = line.closest('.long-list');
  if (!list) return;
  const [{ top, bottom }, view] = [line.getBoundingClientRect(), list.getBoundingClientRect()];
  const lacking = Math.min(bottom + SHOWN_PIXELS - view.bottom, top - view.top);
  if (lacking > 0) list.scrollBy({ top: lacking });
}

/** One line that opens to more. */
export function Fold({
  icon: Icon,
  line,
  open,
  onToggle,
  children,
}: FoldState & { icon: LucideIcon; line: ReactNode; children?: ReactNode }): ReactNode {
  const toggle = ({ currentTarget }: MouseEvent): void => {
    onToggle();
    if (!open) requestAnimationFrame(() => showBelow(currentTarget));
  };
  return (
    <>
      <button type="button" className="fold-line" aria-expanded={open} onClick={toggle}>
        <Icon size={13} aria-hidden />
        {line}
        <ChevronRight size={12} className="chevron" aria-hidden />
      </button>
      {open && children && <div className="fold-body">{children}</div>}
    </>
  );
}
