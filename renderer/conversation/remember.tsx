import { Pin } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { phrase, t } from '../../electron/api/language.ts';
import { call } from '../host/bridge.ts';
import { useCall } from '../host/use-call.ts';
import { IconButton } from '../ui/controls.tsx';
import { showOutcome } from '../ui/flash.tsx';
import './remember.css';

/** Pins the message beside it, or the part of that which is selected. */
export function RememberButton({ sessionId, text }: { sessionId: string; text: string }): ReactNode {
  const remember = ({ currentTarget }: MouseEvent): void => {
    const selection = getSelection();
    const part =
      currentTarget.closest('li, .row')?.contains(selection?.anchorNode ?? null) &&
      selection?.toString().trim();
    showOutcome(call('remember', { id: sessionId, text: part || text }), phrase('Pinned'));
  };
  return (
    <IconButton
      icon={Pin}
      label={t('Remember this')}
      // Keeps the selection.
      onMouseDown={(press) => press.preventDefault()}
      onClick={remember}
    />
  );
}

export function CompactedPrompts({ sessionId, rowId }: { sessionId: string; rowId: string }): ReactNode {
  const prompts = useCall('compactedPrompts', { id: sessionId, rowId }).value ?? [];
  if (prompts.length === 0) return null;
  const title = t('Your messages that the model no longer sees word for word');
  return (
    <section className="compacted-prompts" aria-label={title}>
      <p className="muted">{title}</p>
      <ul>
        {prompts.map(({ id, text }) => (
          <li key={id}>
            <span className="plain-text">{text}</span>
            <RememberButton sessionId={sessionId} text={text} />
          </li>
        ))}
      </ul>
    </section>
  );
}
