import type { ActionRow, Outcome, PlanStep } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { clip } from '../../kit/rows.ts';
import type { Answer } from '../../kit/answers.ts';
import { textIn } from '../../kit/blocks.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import type { ToolNames } from '../../kit/tool-calls.ts';

export const TOOLS: ToolNames = {
  command: ['Execute'],
  edit: ['Create', 'Edit', 'MultiEdit', 'ApplyPatch'],
  read: ['Read', 'Grep', 'Glob', 'LS'],
};

const DIFF_MARKS = new Map<unknown, string>([
  ['added', '+'],
  ['removed', '-'],
]);
const CUT_SHORT =
  /^(Error: )?(Command terminated by signal: SIG(TERM|INT)|Tool execution (was )?(cancelled|interrupted|blocked|denied)|[^\n]{0,40}(cancelled|interrupted) by user)/i;
const NEVER_RAN = /^Error: (Exec ended early: insufficient permission|Execute call rejected)/;
const TIMED_OUT = /^Command timed out after \d/;
const EXITED = /\[Process exited with code \d+\]\s*$/;
const ANSWER = /^\d+\. \[question\] ([^]*?)\n\[answer\] ([^]*?)(?=\n\n\d+\. \[question\] |(?![^]))/gm;
const TODO_LINE = /^\s*(?:\d+\.|-)?\s?\[(\w+)\] (.+)$/;

/** Older versions mark a failure by its words alone. */
function outcomeOf(block: JsonObject, output: string): Outcome {
  const failed = 'is_error' in block ? block.is_error === true : output.startsWith('Error: ');
  // Droid does not mark a command that it killed for taking too long.
  if (!failed) return TIMED_OUT.test(output) && !EXITED.test(output) ? 'failed' : 'ok';
  return CUT_SHORT.test(output) || NEVER_RAN.test(output) ? 'interrupted' : 'failed';
}

export function resultPatch(block: JsonObject, call: ActionRow): Partial<ActionRow> {
  const output = textIn(block.content);
  const edit = call.action === 'edit' ? parseObject(output) : undefined;
  if (!edit?.success) return { outcome: edit ? 'failed' : outcomeOf(block, output), output: clip(output) };
  const lines = asObjects(edit.diffLines).map(
    ({ type, content }) => (DIFF_MARKS.get(type) ?? ' ') + (asString(content) ?? ''),
  );
  return { outcome: 'ok', ...(lines.length > 0 && { diff: clip(lines.join('\n')) }) };
}

export function questionAnswers(output: string): Answer[] {
  return [...output.matchAll(ANSWER)].map(([, to, text]) => ({ text, to }));
}

/** The result of `ExitSpecMode`: whether the person approved the plan, and what they said. */
export function specVerdict(output: string): { approved: boolean; comment: string | undefined } {
  const { approved, userComment, handoff, message } = parseObject(output) ?? {};
  const inMessage = /^\s*User comment:([^]+)/m.exec(asString(message) ?? output)?.[1];
  return {
    approved: approved === true,
    comment: asString(userComment ?? asObject(handoff).userComment) ?? inMessage,
  };
}

/** A list of objects, or lines such as `1. [in_progress] Fix the total`, perhaps inside `{ todos }`. */
export function todoSteps(recorded: unknown): PlanStep[] {
  const todos = asObject(recorded).todos ?? recorded;
  if (typeof todos !== 'string') return planSteps(todos, 'content');
  const items = todos.split(/\r?\n/).map((line) => {
    const [, status, content] = TODO_LINE.exec(line) ?? [];
    return { status, content };
  });
  return planSteps(items, 'content');
}
