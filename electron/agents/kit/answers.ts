// What a person says in reply to a question, a plan or a request to run a tool. Agents file it as a tool's result.
import type { ActionRow, TextRow, UserRow } from '../../api/model/session.ts';
import { asObjects, asString } from '../../base/json.ts';
import type { RowPlace } from './blocks.ts';
import { firstLine, planTitle } from './describe.ts';

const MAX_REQUEST_CHARS = 200;
const ANSWER = '.answer-';

export interface Answer {
  text: string | undefined;
  /** What it replies to. */
  to: string | undefined;
}

export function answerRows({ id, at }: RowPlace, answers: readonly Answer[]): UserRow[] {
  return answers.flatMap(({ text, to }, index) =>
    text?.trim()
      ? { kind: 'user', id: `${id}${ANSWER}${index}`, at, text: text.trim(), ...(to && { answers: to }) }
      : [],
  );
}

/** Such a row is part of another record, so no agent can go back to it. */
export function isAnswerRow({ id }: UserRow): boolean {
  return id.includes(ANSWER);
}

/** The texts among picks and notes, one to a line. */
export function linesOf(...values: unknown[]): string {
  return values
    .flat()
    .filter((value) => typeof value === 'string' && value.trim())
    .join('\n');
}

/** For agents that keep the answers by their questions' positions. */
export function answersInOrder(questions: unknown, answerAt: (index: number) => unknown): Answer[] {
  return asObjects(questions).map(({ question }, index) => ({
    text: linesOf(answerAt(index)),
    to: asString(question),
  }));
}

/** Names the call that the person allowed or refused. */
export function requestOf({ tool, command, path }: ActionRow): string {
  const subject = command ?? path;
  return subject ? `${tool}: ${firstLine(subject, MAX_REQUEST_CHARS)}` : tool;
}

/** Names the plan that the person approved or sent back. */
export function planRequest(plan: string | undefined): string {
  return plan ? `Plan: ${planTitle(plan)}` : 'Plan';
}

export function planRow({ id, at }: RowPlace, text: string, plan: TextRow['plan'] = 'proposed'): TextRow {
  return { kind: 'assistant', id: `${id}.plan`, at, text: text.trim(), plan };
}
