// The files whose content a session may hold, going by the names in its actions and their output.
import { absolutePath } from '../../agents/kit/rows.ts';
import type { Row } from '../../api/model/session.ts';
import { matchesIn } from '../../base/matches.ts';
import { hasPrivateName } from '../redaction/settings-files.ts';
import { type Command, type Expansions, filesInText, readCommand } from './command-files.ts';
import { addCopies, type Copy, withOriginals } from './copies.ts';
import { WITHHELD } from './seen-lines.ts';
import { unnamedSearches } from './unnamed-search.ts';
import type { WorkingState } from './working-state.ts';

/** A compiler's complaint about a generated file is not that file's content. */
const DIAGNOSTIC = /^(?::\d+){1,2}:? (?:- )?(?:fatal )?(?:error|warning)\b/;
/** `name:3:text` and `name-4-text`, as `grep -r` prints them. It starts from the sign, which is much quicker than trying every line. */
const FOUND_LINE =
  /(:|-(?<=\.\w{1,20}-)\d+-|-(?<=^\.\/[^\s:]{1,200}-)\d+-(?![^\s:]{0,200}(?:\.\w{1,20}(?::|-\d+-)|:\d+:)))(?<=^(\.\/[^:\n]{1,200}|[^\s:]{1,200})\1)(?:\d+:)?(.*)/gm;
const DIFF_HEADER = /^(?:\+\+\+|---) (?:[ab]\/)?(\S+)/gm;

type Line = Command & { searches: string[][] };

interface Traces {
  /** For each action, the files whose content it may hold. */
  touched: string[][];
  /** For each action, the files that it searched without naming them. Actions share these lists. */
  searched: string[][][];
  copies: Copy[];
}

export function traceActions({ actions, session }: WorkingState): Traces {
  const known = new Map<string, Line>();
  const expansions: Expansions = new Map();
  const copies: Copy[] = [];
  const touched: string[][] = [];
  const searched: string[][][] = [];
  const readLine = (command: string, cwd: string | null): Line => {
    const read = readCommand(command, cwd, expansions);
    return { ...read, searches: unnamedSearches(read.steps, expansions) };
  };
  for (const { paths, command = '', cwd = session.cwd, input, output } of actions) {
    const line = `${cwd}\0${command}`;
    const read = known.get(line) ?? readLine(command, cwd);
    known.set(line, read);
    addCopies(copies, read, cwd);
    const named = [
      ...paths,
      ...read.files,
      ...(input && paths.length === 0 ? filesInText(input, cwd) : []),
      ...matchesIn(output ?? '', DIFF_HEADER).map(([, name = '']) => absolutePath(cwd, name)),
    ];
    touched.push(withOriginals(named, copies));
    searched.push(read.searches);
  }
  return { touched, searched, copies };
}

/** `rest` is what follows the name on its line. */
function fileQuoted(name: string, rest: string, cwd: string | null): string | undefined {
  const isContent = hasPrivateName(name) || (name.includes('.') && !DIAGNOSTIC.test(rest));
  return isContent ? absolutePath(cwd, name) : undefined;
}

/** The lines of files that searches printed. Of every output, since the agent may repeat one that a brief would not quote. */
export function foundLines(rows: readonly Row[], cwd: string | null): { file: string; text: string }[] {
  return rows.flatMap((row) => {
    if (row.kind !== 'action' || !row.output) return [];
    return matchesIn(row.output, FOUND_LINE).flatMap(({ 0: rest, 2: name = '', 3: text = '' }) => {
      const file = fileQuoted(name, rest, row.cwd ?? cwd);
      return file === undefined ? [] : { file, text };
    });
  });
}

export function withoutFound(
  output: string,
  cwd: string | null,
  isPrivate: (path: string) => boolean,
): string {
  return output.replace(FOUND_LINE, (rest, sign: string, name: string) => {
    const file = fileQuoted(name, rest, cwd);
    return file !== undefined && isPrivate(file) ? `${sign} ${WITHHELD}` : rest;
  });
}
