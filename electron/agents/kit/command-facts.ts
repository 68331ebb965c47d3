import type { ActionRow } from '../../api/model/session.ts';
import { writesOf } from '../../base/commands/shell-writes.ts';
import { absolutePath } from './rows.ts';

const TEMPORARY = /^(\/private)?\/(tmp|var\/(tmp|folders))\//;

/** A command's row fields. `folder` is where it ran, if the agent says; scratch files are no one's changes. */
export function commandFacts(
  command: string,
  sessionCwd: string | null,
  folder?: string | null,
): Pick<ActionRow, 'command' | 'cwd' | 'writes'> {
  const cwd =
    folder && folder !== sessionCwd ? absolutePath(sessionCwd, folder).replace(/(?<=.)\/$/, '') : sessionCwd;
  const writes = writesOf(command)
    .files.map((file) => absolutePath(cwd, file))
    .filter((path) => !path.includes('/.git/'))
    .filter((path) => !TEMPORARY.test(path) || (sessionCwd !== null && path.startsWith(`${sessionCwd}/`)));
  return {
    command,
    ...(cwd !== null && cwd !== sessionCwd && { cwd }),
    ...(writes.length > 0 && { writes }),
  };
}
