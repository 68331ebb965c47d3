import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface NoticeProps {
  icon: LucideIcon;
  tone: 'info' | 'warning' | 'held' | 'error';
  title?: string;
  text: string;
  /** The next steps. */
  children?: ReactNode;
}

export function Notice({ icon: Icon, tone, title, text, children }: NoticeProps): ReactNode {
  return (
    <div className="notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon size={15} aria-hidden />
      <div>
        {title && <strong>{title}</strong>}
        <p>{text}</p>
        {children && <div className="button-row">{children}</div>}
      </div>
    </div>
  );
}
