import { ArrowDown, ClipboardList, MessageCircleQuestionMark, ShieldQuestionMark } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { t } from '../../electron/api/language.ts';
import { AGENT_NAMES } from '../../electron/api/model/agents.ts';
import type { Answer, PickleSummary, Question } from '../../electron/api/model/pickle.ts';
import { takesYesOrNo } from '../../electron/api/model/questions.ts';
import { spelledOut } from '../../electron/api/wording/question-words.ts';
import { homeRelative } from '../../electron/api/wording/words.ts';
import { EditView } from '../conversation/edit-view.tsx';
import { Markdown } from '../conversation/markdown.tsx';
import { call } from '../host/bridge.ts';
import { useHost } from '../host/host-store.ts';
import { useUnsentMessage } from '../input/use-unsent.ts';
import { showOutcome } from '../ui/flash.tsx';
import { Approval, Choices, Words } from './answers.tsx';
import '../conversation/conversation.css';
import './question.css';

/** A click or a key that comes sooner was aimed at whatever was there before. */
const READING_MS = 700;

interface QuestionProps {
  pickle: PickleSummary;
  question: Question;
  /** How many more wait behind it. */
  more: number;
  /** A window that cannot take keys shows no field. */
  takesKeys?: boolean;
}

/** A series of clicks was aimed by its first, so the time counts from its last. */
function useHasBeenSeen(): boolean {
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (seen) return undefined;
    let timer = setTimeout(setSeen, READING_MS, true);
    const restart = (): void => {
      clearTimeout(timer);
      timer = setTimeout(setSeen, READING_MS, true);
    };
    addEventListener('pointerdown', restart, true);
    return () => {
      clearTimeout(timer);
      removeEventListener('pointerdown', restart, true);
    };
  }, [seen]);
  return seen;
}

/** The buttons come after all that they would approve, so that the way to them leads past it. */
function Subject({
  question: { kind, message, command, diff, path },
  cwd,
}: {
  question: Question;
  cwd: string;
}): ReactNode {
  return (
    <>
      {message && (kind === 'plan' ? <Markdown text={message} /> : <p>{spelledOut(message)}</p>)}
      {command && <pre className="output">{spelledOut(command)}</pre>}
      {diff && <EditView diff={diff} path={path} cwd={cwd} isNamed />}
    </>
  );
}

/** It never takes the focus: a Return meant for the composer must not approve something. Give it a key. */
export function QuestionForm({ pickle, question, more, takesKeys }: QuestionProps): ReactNode {
  const { kind, title, prefill = '' } = question;
  const home = useHost((host) => host.shared.home);
  const [text, setText] = useState(prefill);
  const unsent = useUnsentMessage(pickle.id);
  const form = useRef<HTMLElement>(null);
  const isTyped = kind === 'input' || kind === 'editor';
  const isReady = useHasBeenSeen() || isTyped;

  useEffect(() => {
    form.current?.scrollIntoView({ block: 'start' });
  }, []);

  const answer = (given: Answer): void => {
    const deliver = (fromField?: string): Promise<void> =>
      call('answer', { id: pickle.id, questionId: question.id, ...given, fromField });
    showOutcome([given.value, given.reason].flat().includes(text) ? unsent.send(deliver) : deliver());
  };
  const type = (typed: string): void => {
    setText(typed);
    // A secret must reach neither the store nor the draft.
    if (!question.secret) unsent.keep(typed === prefill ? '' : typed);
  };
  // The folder is named on the next line.
  const heading = kind === 'permission' && pickle.cwd ? title.replace(` ${pickle.cwd}/`, ' ') : title;
  const Answers = takesYesOrNo(question) ? Approval : isTyped ? Words : Choices;
  const Icon =
    kind === 'permission' ? ShieldQuestionMark : kind === 'plan' ? ClipboardList : MessageCircleQuestionMark;

  return (
    <section ref={form} className="notice question" data-tone="warning" aria-label={title}>
      <header>
        <Icon size={15} aria-hidden />
        <strong className="plain-text spacer">{spelledOut(heading)}</strong>
        {more > 0 && <span className="muted">{t('{{more}} more waiting', { more })}</span>}
      </header>
      {kind === 'permission' && (
        <p className="muted">
          {AGENT_NAMES[pickle.agent]} · <span className="mono">{homeRelative(pickle.cwd, home)}</span>
        </p>
      )}
      <Subject question={question} cwd={pickle.cwd} />
      <fieldset disabled={!isReady}>
        <Answers question={question} answer={answer} text={text} onType={takesKeys ? type : undefined} />
      </fieldset>
      <div className="more-below muted" aria-hidden>
        <ArrowDown size={12} />
        {t('Scroll to the end to answer')}
      </div>
    </section>
  );
}
