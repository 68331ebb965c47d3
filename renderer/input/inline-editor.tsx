import { type ReactNode, useRef } from 'react';
import { isComposing } from '../host/keys.ts';

interface InlineEditorProps {
  label: string;
  initial: string;
  multiline?: boolean;
  onType: (text: string) => void;
  /** Null when the person cancels. */
  onDone: (text: string | null) => void;
}

/** Return or leaving the field keeps the change; Escape drops it. */
export function InlineEditor({
  label,
  initial,
  multiline = false,
  onType,
  onDone,
}: InlineEditorProps): ReactNode {
  const finished = useRef(false);
  const finish = (text: string | null): void => {
    if (!finished.current) onDone(text === initial ? null : text);
    finished.current = true;
  };
  const Field = multiline ? 'textarea' : 'input';
  return (
    <Field
      className="field inline-editor"
      aria-label={label}
      defaultValue={initial}
      maxLength={multiline ? undefined : 200}
      autoFocus
      onFocus={({ target }) => target.setSelectionRange(multiline ? initial.length : 0, initial.length)}
      onChange={({ target }) => onType(target.value)}
      onBlur={({ target }) => finish(target.value)}
      onKeyDown={(event) => {
        if (isComposing(event) || event.shiftKey || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        finish(event.key === 'Enter' ? event.currentTarget.value : null);
      }}
    />
  );
}
