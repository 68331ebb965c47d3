// The controls for each kind of question. The last of each approves nothing, since Shift+Tab lands there.
import { Square, SquareCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../electron/api/language.ts';
import type { Answer, Question } from '../../electron/api/model/pickle.ts';
import { approvalLabels, spelledOut } from '../../electron/api/wording/question-words.ts';
import { isComposing } from '../host/keys.ts';
import { Button } from '../ui/controls.tsx';

interface AnswersProps {
  question: Question;
  answer: (answer: Answer) => void;
  text: string;
  /** Absent where nothing can be typed. */
  onType?: (text: string) => void;
}

interface LineProps extends Pick<AnswersProps, 'text' | 'onType'> {
  label: string;
  placeholder?: string;
  secret?: boolean;
  onReturn: () => void;
}

function Line({ label, placeholder = label, secret, text, onType, onReturn }: LineProps): ReactNode {
  if (!onType) return null;
  return (
    <input
      className="field"
      type={secret ? 'password' : 'text'}
      aria-label={label}
      placeholder={placeholder}
      value={text}
      onChange={({ target }) => onType(target.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || isComposing(event)) return;
        event.preventDefault();
        onReturn();
      }}
    />
  );
}

function Cancel({ answer }: Pick<AnswersProps, 'answer'>): ReactNode {
  return (
    <Button look="link" onClick={() => answer({ value: null })}>
      {t('Cancel')}
    </Button>
  );
}

export function Approval({ question, answer, text, onType }: AnswersProps): ReactNode {
  const { kind, options = [] } = question;
  const [yes, no] = approvalLabels(question);
  const refuse = (): void => answer({ value: false, reason: text.trim() ? text : undefined });
  const refusal = <Button onClick={refuse}>{no}</Button>;
  const takesReason = kind !== 'confirm' && onType !== undefined;
  return (
    <>
      <div className="button-row">
        <Button look="primary" onClick={() => answer({ value: true })}>
          {yes}
        </Button>
        {options.map((option, index) => (
          <Button key={index} onClick={() => answer({ value: option })}>
            {spelledOut(option)}
          </Button>
        ))}
        {!takesReason && refusal}
      </div>
      {takesReason && (
        <div className="button-row">
          <Line
            label={
              kind === 'plan' ? t('What should change? (optional)') : t('Reason for refusing (optional)')
            }
            text={text}
            onType={onType}
            onReturn={refuse}
          />
          {refusal}
        </div>
      )}
    </>
  );
}

export function Choices({ question, answer, text, onType }: AnswersProps): ReactNode {
  const { options = [], descriptions = [], multiple = false, takesText = false } = question;
  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = [...options.filter((option) => ticked.includes(option)), ...(text.trim() ? [text] : [])];
  const submit = (): void => {
    if (chosen.length > 0) answer({ value: multiple ? chosen : text });
  };
  const choose = (option: string): void => {
    if (!multiple) answer({ value: option });
    else setTicked(ticked.includes(option) ? ticked.filter((one) => one !== option) : [...ticked, option]);
  };
  return (
    <>
      <div className="options">
        {options.map((option, index) => {
          const Box = ticked.includes(option) ? SquareCheck : Square;
          return (
            <Button
              key={index}
              {...(multiple && { role: 'checkbox', 'aria-checked': ticked.includes(option) })}
              onClick={() => choose(option)}
            >
              {multiple && <Box size={14} aria-hidden />}
              <span>
                {spelledOut(option)}
                {descriptions[index] && <small className="muted">{spelledOut(descriptions[index])}</small>}
              </span>
            </Button>
          );
        })}
      </div>
      <div className="button-row">
        {takesText && (
          <Line
            label={t('Your own answer')}
            secret={question.secret}
            text={text}
            onType={onType}
            onReturn={submit}
          />
        )}
        {(multiple || (takesText && onType)) && (
          <Button look="primary" disabled={chosen.length === 0} onClick={submit}>
            {t('Answer')}
          </Button>
        )}
        <Cancel answer={answer} />
      </div>
    </>
  );
}

export function Words({ question, answer, text, onType }: AnswersProps): ReactNode {
  const { kind, title, placeholder = '' } = question;
  const submit = (): void => answer({ value: text });
  if (!onType) return null;
  return (
    <div className="button-row">
      {kind === 'editor' ? (
        <textarea
          className="field"
          aria-label={title}
          placeholder={placeholder}
          value={text}
          onChange={({ target }) => onType(target.value)}
        />
      ) : (
        <Line
          label={title}
          secret={question.secret}
          placeholder={placeholder}
          text={text}
          onType={onType}
          onReturn={submit}
        />
      )}
      <Button look="primary" onClick={submit}>
        {t('Answer')}
      </Button>
      <Cancel answer={answer} />
    </div>
  );
}
