// The chosen Pickle, with all that it takes to answer it here.
import { type ReactNode, useCallback, useRef } from 'react';
import { t } from '../../../electron/api/language.ts';
import { alternativeLabel } from '../../../electron/api/model/alternatives.ts';
import { isDismissible } from '../../../electron/api/model/attention.ts';
import { can, isBusy } from '../../../electron/api/model/availability.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { latestWords } from '../../../electron/api/wording/error-words.ts';
import { Markdown } from '../../conversation/markdown.tsx';
import { call } from '../../host/bridge.ts';
import { isComposing } from '../../host/keys.ts';
import { AskedQuestion } from '../../question/asked-question.tsx';
import { refuseStrayCommand } from '../../input/stray-command.ts';
import { useUnsentMessage } from '../../input/use-unsent.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome, showFailure } from '../../ui/flash.tsx';
import { StatusBadge } from '../../ui/status.tsx';
import { useAnswer } from '../../ui/use-answer.ts';

interface DetailProps {
  pickle: PickleSummary;
  /** The caret has entered Reply. */
  onReply: () => void;
}

/** What is typed and not sent goes to the Pickle's composer. */
function Reply({ pickle: { id, status }, onReply }: DetailProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const unsent = useUnsentMessage(id);
  const send = async (text: string, fromField: string): Promise<void> => {
    try {
      await refuseStrayCommand(id, text);
      await call('send', { id, text, fromField });
    } catch (error) {
      if (!field.current) throw error;
      field.current.value = [text, field.current.value].filter(Boolean).join('\n\n');
      unsent.keep(field.current.value);
      showFailure(error);
      return;
    }
    if (!isBusy(status)) showOutcome(call('markRead', { id }));
  };
  return (
    <textarea
      ref={field}
      className="field spacer"
      rows={1}
      aria-label={t('Reply')}
      placeholder={t('Reply')}
      onFocus={onReply}
      onChange={({ target }) => unsent.keep(target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return;
        event.preventDefault();
        const { value } = event.currentTarget;
        if (!value.trim()) return;
        event.currentTarget.value = '';
        showOutcome(unsent.send((fromField) => send(value, fromField)));
      }}
    />
  );
}

function PastTheLimit({ id }: { id: string }): ReactNode {
  const ask = useCallback(() => call('alternatives', { id }), [id]);
  const [best] = useAnswer(ask).value?.best ?? [];
  return (
    best && (
      <Button onClick={() => showOutcome(call('carryOn', { id, ...best }))}>{alternativeLabel(best)}</Button>
    )
  );
}

function LastWords({ pickle }: { pickle: PickleSummary }): ReactNode {
  const { id, status, updatedAt } = pickle;
  const isResult = status === 'completed';
  const ask = useCallback(async () => (isResult ? call('lastReply', { id }) : ''), [id, isResult]);
  const reply = useAnswer(ask, updatedAt).value;
  if (isResult && reply) return <Markdown text={reply} />;
  return <p className="plain-text">{latestWords(pickle) || t('No messages yet.')}</p>;
}

export function Detail({ pickle, onReply }: DetailProps): ReactNode {
  const { id, title, status, question } = pickle;
  const action = (label: string, name: 'retry' | 'stop' | 'dismiss'): ReactNode => (
    <Button onClick={() => showOutcome(call(name, { id }))}>{label}</Button>
  );
  return (
    <section className="detail" aria-label={title}>
      <header>
        <strong className="truncate">{title}</strong>
        <StatusBadge status={status} />
      </header>
      <div className="detail-words" tabIndex={-1}>
        {question ? (
          <AskedQuestion key={question.id} pickle={pickle} takesKeys />
        ) : (
          <LastWords pickle={pickle} />
        )}
      </div>
      <div className="button-row" data-asking={question !== null}>
        {can('send', pickle) && <Reply {...{ pickle, onReply }} />}
        {status === 'failed' && can('retry', pickle) && action(t('Retry'), 'retry')}
        {status === 'interrupted' && can('retry', pickle) && action(t('Continue'), 'retry')}
        {status === 'limited' && <PastTheLimit id={id} />}
        {can('stop', pickle) && action(t('Stop'), 'stop')}
        {isDismissible(pickle) && action(t('Dismiss'), 'dismiss')}
      </div>
    </section>
  );
}
