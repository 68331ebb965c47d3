import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, MouseEvent, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  /** It is meant to be clicked several times in quick succession, as any toggle is. */
  repeats?: boolean;
}

/** The first click may have brought another button under the pointer, which the second was not aimed at. */
function dropDoubleClick(click: MouseEvent): void {
  if (click.detail > 1) click.stopPropagation();
}

export function BareButton({ repeats = false, ...rest }: ButtonProps): ReactNode {
  const isToggle = (rest['aria-pressed'] ?? rest['aria-checked'] ?? rest['aria-expanded']) !== undefined;
  return (
    <button type="button" onClickCapture={repeats || isToggle ? undefined : dropDoubleClick} {...rest} />
  );
}

export function IconButton({
  icon: Icon,
  label,
  className = '',
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <BareButton className={`icon-button ${className}`} aria-label={label} title={label} {...rest}>
      <Icon size={15} aria-hidden />
    </BareButton>
  );
}

export function Button({
  look = 'plain',
  ...rest
}: ButtonProps & { look?: 'plain' | 'primary' | 'danger' | 'link' }): ReactNode {
  return <BareButton className="button" data-look={look} {...rest} />;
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
