import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { clip } from '../../kit/rows.ts';
import { type CallPlace, callRow, hunksOf, pathsOf, type ToolNames } from '../../kit/tool-calls.ts';

const TOOLS: ToolNames = {
  command: ['bash', 'powershell'],
  edit: ['create', 'edit', 'str_replace', 'insert', 'apply_patch'],
  read: ['view', 'grep', 'rg', 'glob'],
};
const ANSWERED = /^User (?:responded|selected):\s*([^]+)/;
const REFUSED = /^The user rejected this tool call\. User feedback: ([^]+)/;
const PLAN_SENT_BACK = /^Plan not approved\. User feedback:([^]+?)(?:\n\nPlease update the plan[^\n]*\s*)?$/;
const EXIT_CODE = /with exit code (-?\d+)>\s*$/;

export function requestRow(name: unknown, input: unknown, place: CallPlace): ActionRow {
  // Older versions have one file tool, whose `command` says what it does.
  return callRow(TOOLS, name === 'str_replace_editor' ? asObject(input).command : name, input, place);
}

/** A command that exits with an error still has `success: true`. */
function outcomeOf(data: JsonObject, call: ActionRow, output: string): Outcome {
  if (data.success === false)
    return /^(rejected|denied|aborted|cancelled)$/.test(asString(asObject(data.error).code) ?? '')
      ? 'interrupted'
      : 'failed';
  if (call.action !== 'command') return 'ok';
  const exitCode = asNumber(asObject(data.shellExecution).exitCode) ?? EXIT_CODE.exec(output.slice(-80))?.[1];
  return Number(exitCode ?? 0) === 0 ? 'ok' : 'failed';
}

export function outputOf(data: JsonObject): string {
  return asString(asObject(data.result).content ?? asObject(data.error).message) ?? '';
}

/** The person's own words in the result of a call to `tool`. */
export function wordsIn(data: JsonObject, tool: string | undefined): string | undefined {
  const own = tool === 'ask_user' ? ANSWERED : tool === 'exit_plan_mode' ? PLAN_SENT_BACK : undefined;
  const output = outputOf(data);
  return (own?.exec(output) ?? (data.success === false ? REFUSED.exec(output) : null))?.[1];
}

export function resultPatch(data: JsonObject, call: ActionRow, cwd: string | null): Partial<ActionRow> {
  const result = asObject(data.result);
  const output = outputOf(data);
  const patch = { outcome: outcomeOf(data, call, output), output: clip(output) };
  if (call.action !== 'edit') return patch;
  const files = asObjects(data.fileEdits).flatMap(({ path }) => asString(path) ?? []);
  const diff = call.paths ? '' : hunksOf(asString(result.detailedContent) ?? '');
  return { ...patch, ...pathsOf(cwd, files), ...(diff && { diff }) };
}
