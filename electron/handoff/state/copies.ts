// Follows files through `cp`, `mv` and `rsync`, since the copy of a private file is as private.
import { basename, dirname, extname, join, sep } from 'node:path';
import { transferOf } from '../../base/commands/shell-writes.ts';
import { isWithin } from '../../base/paths.ts';
import { hasPrivateName } from '../redaction/settings-files.ts';
import { type Command, isFile, matchesName, pathOf } from './command-files.ts';

const WILDCARD = /[*?]/;
/** Names what is in a folder, to some `cp` or to all. */
const CONTENTS = /\/\.?$/;
const RSYNC_TAKES_VALUE = /^-(?:\w*[ef]|-(?:(?:ex|in)clude(?:-from)?|files-from|filter|rsh))$/;
const BACKUP = /(?:\.(?:bak|backup|orig|tmp)|~)$/;
/** Folders that are copied into each other double the possible origins each time. */
const MAX_ORIGINALS = 200;

/** Both may end in the same pattern. */
export interface Copy {
  from: string;
  to: string;
  isMove: boolean;
}

function copiesOf({ steps }: Command, cwd: string | null): Copy[] {
  return steps.flatMap(({ step: { bare }, folder }) => {
    const [program = '', ...args] = bare;
    if (!/^(?:cp|mv|rsync)$/.test(program)) return [];
    // To rsync, `-t` names no folder.
    const isOperand = (word: string, at: number): boolean =>
      !word.startsWith('-') && !RSYNC_TAKES_VALUE.test(args[at - 1] ?? '');
    const { sources, target } = transferOf(program === 'rsync' ? args.filter(isOperand) : args);
    const to = pathOf(target, folder);
    const isMove = program === 'mv';
    return sources.flatMap((source) => {
      const from = pathOf(source, folder);
      const inside = { from, to: join(to, basename(from)), isMove };
      const isOneFile = isFile(from) ?? (hasPrivateName(from) || extname(from) !== '');
      const wentInside =
        isOneFile || WILDCARD.test(source)
          ? isFile(to) === false
          : !CONTENTS.test(source) && isFile(inside.to) === false;
      // Otherwise the target may be the copy's own name.
      return wentInside || (cwd !== null && isWithin(to, cwd)) ? [inside] : [inside, { from, to, isMove }];
    });
  });
}

/** Putting a file back from its backup, which git may ignore, does not make it private. */
export function addCopies(copies: Copy[], command: Command, cwd: string | null): void {
  for (const copy of copiesOf(command, cwd)) {
    const restores =
      copy.from.replace(BACKUP, '') === copy.to || withOriginals([copy.from], copies).includes(copy.to);
    if (!restores) copies.push(copy);
  }
}

function originalOf(path: string, { from, to, isMove }: Copy): string | undefined {
  if (path === to || path.startsWith(to + sep)) return from + path.slice(to.length);
  if (!WILDCARD.test(to) || !path.startsWith(dirname(to) + sep)) return undefined;
  const rest = path.slice(dirname(to).length + 1);
  const [name = ''] = rest.split(sep);
  // The folder may have had a file of that pattern already.
  const wasThere = isMove || isFile(join(dirname(from), name)) !== undefined;
  return wasThere && matchesName(name, basename(to)) ? join(dirname(from), rest) : undefined;
}

/** With the files that they are copies of. `copies` are in the order in which they were made. */
export function withOriginals(paths: string[], copies: Copy[]): string[] {
  if (copies.length === 0) return paths;
  const all = new Set(paths);
  const limit = all.size + MAX_ORIGINALS;
  for (const copy of copies.toReversed())
    for (const path of [...all]) {
      if (all.size >= limit) break;
      const original = originalOf(path, copy);
      if (original) all.add(original);
    }
  return [...all];
}
