import { ChevronRight, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export interface FoldState {
  open: boolean;
  onToggle: () => void;
}

/** One line that opens to more. */
export function Fold({
  icon: Icon,
  line,
  open,
  onToggle,
  children,
}: FoldState & { icon: LucideIcon; line: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <>
      <button type="button" className="fold-line" aria-expanded={open} onClick={onToggle}>
        <Icon size={13} aria-hidden />
        {line}
        <ChevronRight size={12} className="chevron" aria-hidden />
      </button>
      {open && children && <div className="fold-body">{children}</div>}
    </>
  );
}
