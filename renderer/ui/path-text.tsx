import type { ComponentProps, ReactNode } from 'react';

/** A path's end says the most, so its start is cut. */
export function PathText({ className = '', children, ...rest }: ComponentProps<'span'>): ReactNode {
  return (
    <span className={`truncate path-text ${className}`} {...rest}>
      <bdi dir="ltr">{children}</bdi>
    </span>
  );
}
