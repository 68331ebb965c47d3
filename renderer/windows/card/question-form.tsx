import { MessageCircleQuestionMark } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { Question } from '../../../electron/api/model/pickle.ts';
import { inert } from '../../../electron/api/wording/words.ts';
import { call } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { attempt } from '../../ui/flash.tsx';
import { id } from './card-store.ts';

/** It never takes the focus: a Return meant for the composer must not approve something. */
export function QuestionForm({ question }: { question: Question }): ReactNode {
  const { kind, title, message, options = [], placeholder, prefill = '' } = question;
  const [text, setText] = useState(prefill);
  const answer = (value: string | boolean | null): void =>
    attempt(call('answer', { id, questionId: question.id, value }));
  const Field = kind === 'editor' ? 'textarea' : 'input';
  const typed = kind === 'input' || kind === 'editor';

  return (
    <form
      className="notice question"
      data-tone="warning"
      aria-label={title}
      onSubmit={(event) => {
        event.preventDefault();
        answer(text);
      }}
    >
      <MessageCircleQuestionMark size={15} aria-hidden />
      <div>
        <strong className="plain-text">{title}</strong>
        {message && <p>{inert(message)}</p>}
        {typed && (
          <Field
            className="field"
            aria-label={title}
            placeholder={placeholder}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
        <div className="button-row">
          {options.map((option, index) => (
            <Button key={index} onClick={() => answer(option)}>
              {inert(option)}
            </Button>
          ))}
          {kind === 'confirm' && (
            <Button look="primary" onClick={() => answer(true)}>
              {t('Yes')}
            </Button>
          )}
          {kind === 'confirm' && <Button onClick={() => answer(false)}>{t('No')}</Button>}
          {typed && (
            <Button look="primary" type="submit">
              {t('Answer')}
            </Button>
          )}
          {kind !== 'confirm' && (
            <Button look="link" onClick={() => answer(null)}>
              {t('Cancel')}
            </Button>
          )}
        </div>
      </div>
    </form>
  );
}
