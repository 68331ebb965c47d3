import type { ComponentProps, ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { useUnsentValue } from '../../input/use-unsent.ts';
import { Button } from '../../ui/controls.tsx';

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
  return (
    <>
      <input
        key={left ?? value}
        {...input}
        defaultValue={left ?? value}
        spellCheck={false}
        onChange={({ target }) => keep(target.value)}
        // Tab leads through it to Discard, which must not save it on the way.
        onBlur={({ target }) => target.value !== left && save(target.value)}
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
