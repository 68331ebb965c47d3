import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { isComposing } from '../host/keys.ts';
import { useWindowEvent } from '../ui/use-window-event.ts';
import { hasLeftField } from './leaving.ts';

interface InlineEditorProps {
  label: string;
  initial: string;
  multiline?: boolean;
  /** Closing the window counts as leaving the field. */
  isKeptOnClose?: boolean;
  onType: (text: string) => void;
  /** Null when the person cancels. */
  onDone: (text: string | null) => void;
}

/** Return or leaving the field keeps the change; Escape drops it. */
export function InlineEditor({
  label,
  initial,
  multiline = false,
  isKeptOnClose = false,
  onType,
  onDone,
}: InlineEditorProps): ReactNode {
  const finished = useRef(false);
  const finish = (text: string | null): void => {
    if (!finished.current) onDone(text === initial ? null : text);
    finished.current = true;
  };
  const field = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  // Only at first: on coming back from another window, the caret is where it was.
  useLayoutEffect(() => {
    const end = field.current?.value.length ?? 0;
    field.current?.setSelectionRange(multiline ? end : 0, end);
  }, [multiline]);
  useWindowEvent('beforeunload', () => isKeptOnClose && field.current && finish(field.current.value));
  const Field = multiline ? 'textarea' : 'input';
  return (
    <Field
      ref={field}
      className="field inline-editor"
      aria-label={label}
      defaultValue={initial}
      maxLength={multiline ? undefined : 200}
      autoFocus
      onChange={({ target }) => onType(target.value)}
      onBlur={(blur) => hasLeftField(blur) && finish(blur.target.value)}
      onKeyDown={(event) => {
        if (isComposing(event) || event.shiftKey || (event.key !== 'Enter' && event.key !== 'Escape')) return;
        event.preventDefault();
        finish(event.key === 'Enter' ? event.currentTarget.value : null);
      }}
    />
  );
}
