// The chosen Pickle, with all that it takes to answer it here.
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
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
import { Button } from '../../ui/controls.tsx';
import { attempt, showFailure } from '../../ui/flash.tsx';
import { StatusBadge } from '../../ui/status.tsx';
import { useAnswer } from '../../ui/use-answer.ts';

interface ReplyProps {
  pickle: PickleSummary;
  keepWords: (text: string) => void;
  onType: () => void;
}

/** What is typed and not sent goes to the Pickle's composer. */
function Reply({ pickle: { id, status }, keepWords, onType }: ReplyProps): ReactNode {
  const [text, setText] = useState('');
  const unsent = useRef('');
  const type = (typed: string): void => setText((unsent.current = typed));
  useEffect(
    () => () => {
      if (unsent.current.trim()) keepWords(unsent.current);
    },
    [keepWords],
  );
  const send = async (): Promise<void> => {
    type('');
    try {
      await refuseStrayCommand(id, text);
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
      onChange={({ target }) => {
        onType();
        type(target.value);
      }}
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

function LastWords({ pickle }: { pickle: PickleSummary }): ReactNode {
  const { id, status, updatedAt } = pickle;
  const isResult = status === 'completed';
  const ask = useCallback(async () => (isResult ? call('lastReply', { id }) : ''), [id, isResult]);
  const reply = useAnswer(ask, updatedAt).value;
  if (isResult && reply) return <Markdown text={reply} />;
  return <p className="plain-text">{latestWords(pickle) || t('No messages yet.')}</p>;
}

export function Detail({ pickle, onType }: { pickle: PickleSummary; onType: () => void }): ReactNode {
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
      <div className="detail-words" tabIndex={-1}>
        {question ? (
          <AskedQuestion key={question.id} pickle={pickle} keepWords={keepWords} />
        ) : (
          <LastWords pickle={pickle} />
        )}
      </div>
      <div className="button-row" data-asking={question !== null}>
        {can('send', pickle) && <Reply {...{ pickle, keepWords, onType }} />}
        {status === 'failed' && can('retry', pickle) && action(t('Retry'), 'retry')}
        {status === 'interrupted' && can('retry', pickle) && action(t('Continue'), 'retry')}
        {status === 'limited' && <PastTheLimit id={id} />}
        {can('stop', pickle) && action(t('Stop'), 'stop')}
        {isDismissible(pickle) && action(t('Dismiss'), 'dismiss')}
      </div>
    </section>
  );
}
