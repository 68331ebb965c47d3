import type { ActionRow, Outcome, PlanStep } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { clip, keptOutput } from '../../kit/rows.ts';
import { imagesIn, textIn } from '../../kit/blocks.ts';
import { planSteps } from '../../kit/plan-steps.ts';
import type { ToolNames } from '../../kit/tool-calls.ts';

export const TOOLS: ToolNames = {
  command: ['Bash', 'PowerShell'],
  edit: ['Write', 'Edit', 'MultiEdit', 'NotebookEdit'],
  read: ['Read', 'Grep', 'Glob', 'LS', 'NotebookRead'],
};
/** These do nothing until the person answers. */
export const QUESTION_TOOLS: readonly unknown[] = ['AskUserQuestion', 'ExitPlanMode'];

const MAX_RECEIPT_CHARS = 1_000;

/** For versions without `toolDenialKind`. A command that ran and failed starts with its exit code instead. */
const NEVER_FINISHED = [
  /^(The user doesn't want to (proceed|take)|(Exit code \d+\n)?\[Request interrupted by user)/,
  /^(Permission (to use|for this) [^]{0,2000}?(been|was) denied|Claude requested permissions|This command requires approval)/,
  /^<tool_use_error>(Sibling tool call errored|Cancelled: |Blocked: )/,
];

export function structuredDiff(patch: unknown): string {
  const lines = asObjects(patch).flatMap((hunk) => {
    const range = (side: string): string =>
      `${asNumber(hunk[`${side}Start`]) ?? 0},${asNumber(hunk[`${side}Lines`]) ?? 0}`;
    const body: unknown[] = Array.isArray(hunk.lines) ? hunk.lines : [];
    return [
      `@@ -${range('old')} +${range('new')} @@`,
      ...body.filter((line) => /^[-+ ]/.test(asString(line) ?? '')),
    ];
  });
  return lines.join('\n');
}

function outcomeOf(block: JsonObject, record: JsonObject, output: string): Outcome {
  if (asObject(record.toolUseResult).interrupted === true) return 'interrupted';
  if (block.is_error !== true) return 'ok';
  const refused = typeof record.toolDenialKind === 'string';
  return refused || NEVER_FINISHED.some((words) => words.test(output)) ? 'interrupted' : 'failed';
}

export function resultPatch(block: JsonObject, record: JsonObject): Partial<ActionRow> {
  const details = asObject(record.toolUseResult);
  // A background agent's receipt is meant for the model alone.
  const output = details.status === 'async_launched' ? '' : textIn(block.content);
  const diff = clip(structuredDiff(details.structuredPatch));
  const images = imagesIn(block.content);
  const outcome = outcomeOf(block, record, output);
  return {
    outcome,
    // A task that goes on in the background leaves a short receipt, and may yet fail.
    output:
      output.length > MAX_RECEIPT_CHARS && !details.backgroundTaskId
        ? keptOutput(output, outcome)
        : clip(output),
    ...(diff && { diff }),
    ...(images.length > 0 && { images }),
  };
}

/** The plan, from `TodoWrite` or from the task tools that replaced it. */
export class TaskList {
  steps: readonly PlanStep[] = [];
  private readonly tasks = new Map<unknown, JsonObject>();

  called(tool: unknown, input: JsonObject): void {
    if (tool === 'TodoWrite') this.steps = planSteps(input.todos, 'content');
    const task = this.tasks.get(input.taskId);
    if (tool === 'TaskUpdate' && task) this.put(input.taskId, { ...task, ...input });
  }

  /** Only the result tells a new task's id. */
  answered(tool: string, details: JsonObject): void {
    if (tool === 'TaskCreate') this.put(asObject(details.task).id, asObject(details.task));
  }

  private put(id: unknown, task: JsonObject): void {
    this.tasks.set(id, task);
    this.steps = planSteps([...this.tasks.values()], 'subject');
  }
}
