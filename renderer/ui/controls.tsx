import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

type ButtonProps = ComponentProps<'button'>;

export function IconButton({
  icon: Icon,
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
      <Icon size={15} aria-hidden />
    </button>
  );
}

export function Button({
  look = 'plain',
  ...rest
}: ButtonProps & { look?: 'plain' | 'primary' | 'danger' | 'link' }): ReactNode {
  return <button type="button" className="button" data-look={look} {...rest} />;
}

export function PickleGlyph({ size }: { size: number }): ReactNode {
  return <span className="pickle-glyph" style={{ width: size, height: size }} aria-hidden />;
}
