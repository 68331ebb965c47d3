// Other spellings of the arguments that `callRow` knows.
import type { ActionRow } from '../../api/model/session.ts';
import { asObjects, isObject, type JsonObject } from '../../base/json.ts';
import { type CallPlace, callRow, type ToolNames } from './tool-calls.ts';

const SPELLINGS = Object.entries({
  path: ['filePath', 'filepath', 'target_file', 'targetFile', 'relativeWorkspacePath', 'target_directory'],
  pattern: ['query', 'regex', 'glob_pattern', 'globPattern'],
  old_string: ['oldString', 'old_text'],
  new_string: ['newString', 'new_text', 'contents'],
  patch: ['patchText'],
});

function respelled(args: JsonObject): JsonObject {
  const known = SPELLINGS.map(([name, others]): [string, unknown] => [
    name,
    [name, ...others].map((spelling) => args[spelling]).find((value) => typeof value === 'string'),
  ]);
  return { ...args, ...Object.fromEntries(known) };
}

/** The row of a call that has no result yet. */
export function toolRow(names: ToolNames, tool: string, input: unknown, place: CallPlace): ActionRow {
  const namesFiles = isObject(input) && (names.edit.includes(tool) || names.read.includes(tool));
  const args = namesFiles ? { ...respelled(input), edits: asObjects(input.edits).map(respelled) } : input;
  return callRow(names, tool, args, place);
}
