// Sessions as a person reads them in a terminal. `print` takes the escapes out.
import type { SessionDetail } from '../../api/model/pickle.ts';
import { inFull } from '../../api/wording/question-words.ts';
import { counted } from '../../api/wording/words.ts';
import { oneLine, sessionLine } from '../kit/output.ts';
import type { FoundSession, ListedSession } from './sessions.ts';
import type { PricedSession } from './show-session.ts';

const STEP_MARKS = { pending: '[ ]', active: '[>]', done: '[x]' };

export function verboseLines(session: ListedSession): string {
  const { cwd, file, updatedAt, actionCount } = session;
  const facts = [`${updatedAt}, ${counted(actionCount, 'action')}`, cwd ?? '-', file ?? '-'];
  return [sessionLine(session), ...facts.map((fact) => `  ${oneLine(fact)}`)].join('\n');
}

export function hitLines(hit: FoundSession): string {
  return `${sessionLine(hit)}\n  ${oneLine(hit.snippet)}`;
}

export function actionLine(action: SessionDetail['actions'][number]): string {
  const { index, kind, tool, command, path, outcome, curation } = action;
  const subject = oneLine(command ?? path ?? tool);
  const mark = curation ? `[${curation}] ` : '';
  return `${String(index).padStart(4)}  ${kind.padEnd(7)}  ${outcome.padEnd(11)}  ${mark}${subject}`;
}

function section(title: string, lines: string[]): string[] {
  return lines.length ? [[`[${title}]`, ...lines].join('\n')] : [];
}

function usageLines({ model, usage, cost, estimate }: PricedSession): string[] {
  const { input, output, cacheRead, cacheWrite } = usage;
  const tokens = `${input} in, ${output} out, ${cacheRead} cache read, ${cacheWrite} cache write`;
  const dollars = estimate?.cost ?? cost;
  const mark = !estimate ? '' : estimate.unpriced > 0 ? '≥ ' : '≈ ';
  return [
    model,
    Object.values(usage).some(Boolean) && tokens,
    dollars && `${mark}$${dollars.toFixed(2)}`,
  ].filter((line): line is string => typeof line === 'string');
}

export function conversationText(session: PricedSession): string {
  const { messages, queue, queuePaused, draft, questions, filesChanged, plan, subagents, skippedRecords } =
    session;
  const steps = plan.map(({ text, status }) => `${STEP_MARKS[status]} ${oneLine(text)}`);
  return [
    verboseLines(session),
    ...messages.map(({ role, text }) => `[${role}]\n${text}`),
    ...questions.map((question) => `[question]\n${inFull(question)}`),
    ...queue.map(({ text }) => `[queued${queuePaused ? ', paused' : ''}]\n${text}`),
    ...section('draft', draft ? [draft] : []),
    ...section('plan', steps),
    ...section('files changed', filesChanged),
    ...section('subagents', subagents.map(sessionLine)),
    ...section('usage', usageLines(session)),
    ...(skippedRecords ? [`Damaged records passed over: ${skippedRecords}.`] : []),
  ].join('\n\n');
}
