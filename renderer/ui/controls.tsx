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

export interface SelectProps<Value> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value;
  options: readonly (readonly [value: Value, name: string])[];
  onChange: (value: Value) => void;
}

export function Select<Value extends string | number | undefined>({
  value,
  options,
  onChange,
  ...rest
}: SelectProps<Value>): ReactNode {
  const choose = (option?: (typeof options)[number]): void => option && onChange(option[0]);
  return (
    <select
      className="field"
      value={value ?? ''}
      onChange={({ target }) => choose(options[target.selectedIndex])}
      {...rest}
    >
      {options.map(([option, name]) => (
        <option key={option ?? ''} value={option ?? ''}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function PickleGlyph({ size }: { size: number }): ReactNode {
  return <span className="pickle-glyph" style={{ width: size, height: size }} aria-hidden />;
}
