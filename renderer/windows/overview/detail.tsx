// The chosen Pickle, with all that it takes to answer it here.
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import { alternativeLabel } from '../../../electron/api/model/alternatives.ts';
import { isDismissible } from '../../../electron/api/model/attention.ts';
import { can, isBusy } from '../../../electron/api/model/availability.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { latestWords } from '../../../electron/api/wording/error-words.ts';
import { call } from '../../host/bridge.ts';
import { isComposing } from '../../host/keys.ts';
import { AskedQuestion } from '../../question/asked-question.tsx';
import { Button } from '../../ui/controls.tsx';
import { attempt, showFailure } from '../../ui/flash.tsx';
import { StatusBadge } from '../../ui/status.tsx';
import { useAnswer } from '../../ui/use-answer.ts';

/** What is typed and not sent goes to the Pickle's composer. */
function Reply({
  pickle: { id, status },
  keepWords,
}: {
  pickle: PickleSummary;
  keepWords: (text: string) => void;
}): ReactNode {
  const [text, setText] = useState('');
  const unsent = useRef('');
  const type = (typed: string): void => setText((unsent.current = typed));
  useEffect(() => () => void (unsent.current.trim() && keepWords(unsent.current)), [keepWords]);
  const send = async (): Promise<void> => {
    type('');
    try {
      await call('send', { id, text });
      if (!isBusy(status)) await call('markRead', { id });
    } catch (error) {
      keepWords(text);
      showFailure(error);
    }
  };
  return (
    <textarea
      className="field spacer"
      rows={1}
      aria-label={t('Reply')}
      placeholder={t('Reply')}
      value={text}
      onChange={({ target }) => type(target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
        event.preventDefault();
        if (text.trim()) void send();
      }}
    />
  );
}

function PastTheLimit({ id }: { id: string }): ReactNode {
  const ask = useCallback(() => call('alternatives', { id }), [id]);
  const [best] = useAnswer(ask).value?.best ?? [];
  return (
    best && (
      <Button onClick={() => attempt(call('carryOn', { id, ...best }))}>{alternativeLabel(best)}</Button>
    )
  );
}

export function Detail({ pickle, onOpen }: { pickle: PickleSummary; onOpen: () => void }): ReactNode {
  const { id, title, status, question } = pickle;
  const keepWords = useCallback((text: string) => attempt(call('addToDraft', { id, text })), [id]);
  const action = (label: string, name: 'retry' | 'stop' | 'dismiss'): ReactNode => (
    <Button onClick={() => attempt(call(name, { id }))}>{label}</Button>
  );
  return (
    <section className="detail" aria-label={title}>
      <header>
        <strong className="truncate">{title}</strong>
        <StatusBadge status={status} />
      </header>
      {question ? (
        <AskedQuestion key={question.id} pickle={pickle} keepWords={keepWords} />
      ) : (
        <p className="plain-text">{latestWords(pickle) || t('No messages yet.')}</p>
      )}
      <div className="button-row">
        {!question && can('send', pickle) && <Reply pickle={pickle} keepWords={keepWords} />}
        {status === 'failed' && can('retry', pickle) && action(t('Retry'), 'retry')}
        {status === 'interrupted' && can('retry', pickle) && action(t('Continue'), 'retry')}
        {status === 'limited' && <PastTheLimit id={id} />}
        {!question && can('stop', pickle) && action(t('Stop'), 'stop')}
        {isDismissible(pickle) && action(t('Dismiss'), 'dismiss')}
        <Button look="link" onClick={onOpen}>
          {t('Open the card')}
        </Button>
      </div>
    </section>
  );
}
