import { type ComponentProps, type ReactNode, useLayoutEffect, useRef } from 'react';
import { t } from '../../../electron/api/language.ts';
import { hasLeftField } from '../../input/leaving.ts';
import { useUnsentValue } from '../../input/use-unsent.ts';
import { Button } from '../../ui/controls.tsx';
import { useWindowEvent } from '../../ui/use-window-event.ts';

interface SettingFieldProps extends ComponentProps<'input'> {
  value: string;
  /** The name under which unsaved text is stored. Null for a field that may hold a secret. */
  keptAs: string | null;
  onSave: (text: string) => void;
}

/** Saved on Return or on leaving the field. What a crash cut short is shown again, and takes no effect unasked. */
export function SettingField({ value, keptAs, onSave, ...input }: SettingFieldProps): ReactNode {
  const { left, keep, drop } = useUnsentValue({ field: keptAs ? `setting ${keptAs}` : undefined });
  const save = (typed: string): void => {
    if (typed.trim() !== value) onSave(typed.trim());
    drop();
  };
  // Tab leads through it to Discard, which must not save it on the way.
  const leave = (typed: string): void => {
    if (typed !== left) save(typed);
  };
  const field = useRef<HTMLInputElement>(null);
  // In place, since a new input would not have the caret.
  useLayoutEffect(() => {
    if (field.current) field.current.value = left ?? value;
  }, [left, value]);
  useWindowEvent('beforeunload', () => {
    if (field.current && field.current === document.activeElement) leave(field.current.value);
  });
  return (
    <>
      <input
        ref={field}
        {...input}
        spellCheck={false}
        onChange={({ target }) => keep(target.value)}
        onBlur={(blur) => hasLeftField(blur) && leave(blur.target.value)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && save(currentTarget.value)}
      />
      {left !== null && (
        <>
          <Button look="primary" onClick={() => save(left)}>
            {t('Save')}
          </Button>
          <Button onMouseDown={(press) => press.preventDefault()} onClick={drop}>
            {t('Discard')}
          </Button>
        </>
      )}
    </>
  );
}
