import type { ActionRow } from '../../api/model/session.ts';
import { mayWrite, writesOf } from '../../base/commands/shell-writes.ts';
import { absolutePath } from './rows.ts';

const TEMPORARY = /^(\/private)?\/(tmp|var\/(tmp|folders))\//;

/** A command's row fields. `folder` is where it ran, if the agent says. */
export function commandFacts(
  command: string,
  sessionCwd: string | null,
  folder?: string | null,
): Pick<ActionRow, 'command' | 'cwd' | 'sessionCwd'> {
  const cwd =
    folder && folder !== sessionCwd ? absolutePath(sessionCwd, folder).replace(/(?<=.)\/$/, '') : sessionCwd;
  const facts: ReturnType<typeof commandFacts> = { command };
  if (cwd !== null && cwd !== sessionCwd) facts.cwd = cwd;
  if (mayWrite(command)) facts.sessionCwd = sessionCwd;
  return facts;
}

/** Parsing is dear, so it waits until someone asks, and happens once for a row. */
const written = new WeakMap<ActionRow, string[]>();

/** The files that a command's own words say it writes, moves or removes. Scratch files are no one's changes. */
export function filesWrittenBy(row: ActionRow): string[] {
  const { command = '', cwd, sessionCwd } = row;
  if (sessionCwd === undefined) return [];
  const files =
    written.get(row) ??
    writesOf(command)
      .files.map((file) => absolutePath(cwd ?? sessionCwd, file))
      .filter((path) => !path.includes('/.git/'))
      .filter((path) => !TEMPORARY.test(path) || (sessionCwd !== null && path.startsWith(`${sessionCwd}/`)));
  written.set(row, files);
  return files;
}
