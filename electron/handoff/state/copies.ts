// Follows files through `cp` and `mv`, since the copy of a private file is as private.
import { basename, extname, join, sep } from 'node:path';
import { absolutePath } from '../../agents/kit/rows.ts';
import { MAX_PARSED_CHARS, stepsOf } from '../../base/commands/shell-steps.ts';
import { isWithin } from '../../base/paths.ts';
import { hasPrivateName } from '../redaction/settings-files.ts';
import { expanded, folderOf, isFile } from './command-files.ts';

const COPIES = /\b(?:cp|mv) /;
const BACKUP = /(?:\.(?:bak|backup|orig|tmp)|~)$/;
/** Folders that are copied into each other double the possible origins each time. */
const MAX_ORIGINALS = 200;

export interface Copy {
  from: string;
  to: string;
}

function copiesOf(command: string, cwd: string | null): Copy[] {
  if (!COPIES.test(command)) return [];
  return stepsOf(command.slice(0, MAX_PARSED_CHARS)).flatMap((step) => {
    const [program, ...args] = step.bare;
    if (program !== 'cp' && program !== 'mv') return [];
    const paths = args
      .filter((word) => !word.startsWith('-'))
      .map((word) => absolutePath(folderOf(step, cwd), expanded(word)));
    const target = paths.pop();
    if (target === undefined) return [];
    const holdsProject = cwd !== null && isWithin(target, cwd);
    return paths.flatMap((from) => {
      const inside = { from, to: join(target, basename(from)) };
      const isFileIntoFolder =
        isFile(target) === false && (isFile(from) ?? (hasPrivateName(from) || extname(from) !== ''));
      // Otherwise the target may be the copy's own name.
      return holdsProject || isFileIntoFolder ? [inside] : [inside, { from, to: target }];
    });
  });
}

/** Putting a file back from its backup, which git may ignore, does not make it private. */
export function addCopies(copies: Copy[], command: string, cwd: string | null): void {
  for (const copy of copiesOf(command, cwd)) {
    const restores =
      copy.from.replace(BACKUP, '') === copy.to || withOriginals([copy.from], copies).includes(copy.to);
    if (!restores) copies.push(copy);
  }
}

/** With the files that they are copies of. `copies` are in the order in which they were made. */
export function withOriginals(paths: string[], copies: Copy[]): string[] {
  if (copies.length === 0) return paths;
  const all = new Set(paths);
  const limit = all.size + MAX_ORIGINALS;
  for (const { from, to } of copies.toReversed())
    for (const path of [...all])
      if (all.size < limit && (path === to || path.startsWith(to + sep)))
        all.add(from + path.slice(to.length));
  return [...all];
}
