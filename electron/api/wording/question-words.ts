// How a question reads away from its card: in a terminal, a banner or a menu.
import { t } from '../language.ts';
import type { Answer, Question } from '../model/pickle.ts';
import { takesYesOrNo } from '../model/questions.ts';

/** What a banner shows on every desktop without cutting it. */
const LINE_CHARS = 80;
const WHOLE_CHARS = 160;
const MAX_OPTIONS = 3;
const BUTTON_LABEL = /^\P{C}{1,24}$/u;

/** Characters that would hide or reorder text are written as their codes: what is approved must be what is seen. */
export function spelledOut(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${(hidden.codePointAt(0) ?? 0).toString(16)}}`,
  );
}

export function approvalLabels({ kind }: Question): [yes: string, no: string] {
  if (kind === 'permission') return [t('Allow once'), t('Refuse')];
  return kind === 'plan' ? [t('Approve plan'), t('Refuse')] : [t('Yes'), t('No')];
}

/** All that an answer would approve, and then the answers as `pickle answer` takes them. */
export function inFull(question: Question): string {
  const { title, message, command, diff, options = [] } = question;
  const answers = [...(takesYesOrNo(question) ? ['yes', 'no'] : []), ...options];
  const lines = [title, message, command, diff, ...answers.map((answer) => `- ${answer}`)];
  return spelledOut(lines.filter(Boolean).join('\n'));
}

export interface ShortQuestion {
  lines: string[];
  /** None of them approves anything unless `lines` hold all of it. */
  answers: { label: string; answer: Answer }[];
}

/** A first line alone may say nothing: a tool's arguments begin with a brace. */
function oneLine(text: string): string {
  const joined = text.replace(/\n\s*/g, ' ↵ ').replaceAll('\t', ' ');
  const start = Array.from(joined.slice(0, 2 * LINE_CHARS))
    .slice(0, LINE_CHARS)
    .join('');
  return start === joined ? joined : `${start}…`;
}

export function inShort(question: Question): ShortQuestion {
  const { kind, title, command, message, diff, options = [], descriptions = [] } = question;
  const parts = [title, command, message].flatMap((part) => (part ? spelledOut(part) : []));
  const lines = parts.map(oneLine);
  const isWhole = !diff && lines.join() === parts.join() && lines.join().length <= WHOLE_CHARS;
  if (takesYesOrNo(question)) {
    const [yes, no] = approvalLabels(question);
    const approval = isWhole && kind !== 'plan' ? [{ label: yes, answer: { value: true } }] : [];
    return { lines, answers: [...approval, { label: no, answer: { value: false } }] };
  }
  const isSimple =
    isWhole &&
    !question.multiple &&
    !descriptions.some(Boolean) &&
    options.length <= MAX_OPTIONS &&
    options.every((option) => BUTTON_LABEL.test(option));
  // Numbered, so that no option can pass for a button of ours.
  const answers = options.map((value, index) => ({ label: `${index + 1}. ${value}`, answer: { value } }));
  return { lines, answers: isSimple ? answers : [] };
}
