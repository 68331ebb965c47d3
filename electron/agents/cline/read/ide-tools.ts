// The Cline extension shows a tool call as one message. Its result is only in the next request.
import type { ActionRow, Outcome } from '../../../api/model/session.ts';
import { asString, type JsonObject, parseObject } from '../../../base/json.ts';
import type { RowPlace } from '../../kit/blocks.ts';
import { joinDiffs, searchReplaceBlocks } from '../../kit/markdown-forms.ts';
import { hunksOf, patchEdit, type ToolNames } from '../../kit/tool-calls.ts';
import { toolRow } from '../../kit/tool-row.ts';

const TOOLS: ToolNames = {
  command: ['command'],
  edit: ['editedExistingFile', 'newFileCreated', 'fileDeleted'],
  read: ['readFile', 'listFilesTopLevel', 'listFilesRecursive', 'listCodeDefinitionNames', 'searchFiles'],
};
const VERDICT_CHARS = 200;

export interface IdeCall {
  row: ActionRow;
  /** The command or path, as the result's heading repeats it. */
  subject: string;
}

/** An edit shows what the model wrote: a patch, SEARCH blocks or the whole file. */
function diffOf(args: JsonObject): string | undefined {
  const text = asString(args.diff) ?? asString(args.content) ?? '';
  const patch = patchEdit(text, null);
  if (patch.path) return patch.diff;
  return joinDiffs(searchReplaceBlocks(text)) || hunksOf(asString(args.diff) ?? '');
}

export function callOf(kind: string, text: string, place: RowPlace, cwd: string | null): IdeCall {
  // The suffix marks a command that needs approval.
  const args =
    kind === 'command' ? { command: text.replace(/REQ_APP$/, '') } : (parseObject(text) ?? { text });
  const tool = asString(args.tool) ?? asString(args.toolName) ?? kind;
  const row = toolRow(TOOLS, tool, args, { ...place, cwd });
  const diff = row.action === 'edit' && diffOf(args);
  return { row: diff ? { ...row, diff } : row, subject: row.command ?? asString(args.path) ?? '' };
}

export function outcomeIn(request: string, { subject }: IdeCall): Outcome {
  const heading = ` for '${subject}'`;
  const start = request.includes(heading) ? request.indexOf(heading) + heading.length : 0;
  const result = request.slice(start, start + VERDICT_CHARS);
  const verdict = result.slice(result.indexOf(']') + 1).replace(/^( Result:)?\s*/, '');
  if (/^(The user denied|Skipping tool|Tool was interrupted|Command was cancelled)/.test(verdict))
    return 'interrupted';
  return /^(The tool execution failed|Command (failed|terminated))/.test(verdict) ? 'failed' : 'ok';
}
