// The server's accounts of commands and edits, in our terms.
import type { ActionRow } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { commandFacts } from '../../kit/command-facts.ts';
import { editReport } from '../read/calls.ts';

const PART = /'([^']*)'|"((?:[^"\\]|\\[^])*)"|\\([^])|([\w@%+=:,./-])/g;
/** Only the system's own shells: the model may name any program as its shell, and the person must see that. */
const IN_SHELL = /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\/(?:ba|da|z)?sh -l?c ([^]+)$/;

/** The command as it would be typed. Anything but one quoted word for a shell is left as it is. */
export function typedCommand(quoted: string): string {
  const word = IN_SHELL.exec(quoted)?.[1];
  if (word === undefined || word.replace(PART, '') !== '') return quoted;
  return word.replace(
    PART,
    (_part, single?: string, double?: string, escaped?: string, plain?: string) =>
      single ?? double?.replace(/\\([$`"\\])/g, '$1') ?? escaped ?? plain ?? '',
  );
}

/** Undefined for an item that changes no files. */
export function actionOf(item: JsonObject, cwd: string | null): ActionRow | undefined {
  const row = { kind: 'action', id: asString(item.id) ?? '', at: Date.now(), outcome: 'running' } as const;
  if (item.type === 'commandExecution') {
    const facts = commandFacts(typedCommand(asString(item.command) ?? ''), cwd, asString(item.cwd));
    return { ...row, action: 'command', tool: 'exec_command', ...facts };
  }
  if (item.type === 'mcpToolCall' && item.readOnlyHint !== true)
    return { ...row, action: 'other', tool: asString(item.tool) ?? 'tool' };
  if (item.type !== 'fileChange') return undefined;
  const changes = asObjects(item.changes).map(({ path, kind, diff }): [string, JsonObject] => [
    asString(path) ?? '',
    { ...asObject(kind), content: diff, unified_diff: diff },
  ]);
  const report = editReport({ changes: Object.fromEntries(changes) }, cwd);
  return { ...report, ...row, action: 'edit', tool: 'apply_patch' };
}
