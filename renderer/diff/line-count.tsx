import type { ReactNode } from 'react';
import './line-count.css';

export function LineCount({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="line-count">
      {added > 0 && <span data-sign="+"> +{added}</span>}
      {removed > 0 && <span data-sign="-"> −{removed}</span>}
    </span>
  );
}
