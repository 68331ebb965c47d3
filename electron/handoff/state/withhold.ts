// Drops the content of private files from a session, by whichever way it got there.
import type { Row } from '../../api/model/session.ts';
import { absolutePath } from '../../agents/kit/rows.ts';
import { doesWork } from '../../base/commands/programs.ts';
import { stepsOf } from '../../base/commands/shell-steps.ts';
import { patternOfLines } from '../redaction/private-values.ts';
import { hasPrivateName } from '../redaction/settings-files.ts';
import { type Expansions, filesInText, filesOfCommand } from './command-files.ts';
import { addCopies, type Copy, withOriginals } from './copies.ts';
import { SeenLines } from './seen-lines.ts';
import { type Action, pathWithin, type WorkingState } from './working-state.ts';

const WITHHELD = '[withheld]';
/** A compiler's complaint about a generated file is not that file's content. */
const DIAGNOSTIC = /^[^\s:]+(?::\d+){1,2}:? (?:- )?(?:fatal )?(?:error|warning)\b/;
/** Their lines are also those of the source, of a library's errors or of a command that is run again. */
const GENERATED =
  /(?:^|[\\/])(?:node_modules|vendor|site-packages|dist|build|out|target|coverage|\.next)[\\/]|\.(?:log|out)$/;
const WRITES = /<<|(?<![\d&])>|\btee\b|\s-[a-z]*[ice]\b/;
/** As `grep -r` and `diff` print them. */
const LINE_OF_FILE = /^(\.\/[^:\n]{1,200}?|[^\s:]{1,200}?)(?::|-\d+-)/;
/** Finds those lines in a whole output, far sooner than trying each. */
const LINES_OF_FILES = new RegExp(`${LINE_OF_FILE.source}.*`, 'gm');
/** Starts from the colon, which is much quicker than trying every line. */
const FOUND_LINE = /:(?<=^([^\s:]{1,200}):)(?:\d+:)?(.*)/gm;
const DIFF_HEADER = /^(?:\+\+\+|---) (?:[ab]\/)?(\S+)/gm;

export type IsPrivate = (path: string) => boolean;

/** A line of a file, as a search printed it. */
interface FoundLine {
  file: string;
  text: string;
}

function fileOfLine(line: string, cwd: string | null): string | undefined {
  const name = LINE_OF_FILE.exec(line)?.[1];
  return name?.includes('.') && (hasPrivateName(name) || !DIAGNOSTIC.test(line))
    ? absolutePath(cwd, name)
    : undefined;
}

/** For each action, the files whose content it may hold. */
export function filesTouched({ actions, session }: WorkingState): string[][] {
  const ofCommand = new Map<string, string[]>();
  const expansions: Expansions = new Map();
  const copies: Copy[] = [];
  return actions.map(({ paths, command = '', cwd = session.cwd, input, output }) => {
    const line = `${cwd}\0${command}`;
    if (!ofCommand.has(line)) ofCommand.set(line, filesOfCommand(command, cwd, expansions));
    addCopies(copies, command, cwd);
    const named = [
      ...paths,
      ...(ofCommand.get(line) ?? []),
      ...(input && paths.length === 0 ? filesInText(input, cwd) : []),
      ...Array.from(output?.matchAll(DIFF_HEADER) ?? [], ([, name = '']) => absolutePath(cwd, name)),
    ];
    return withOriginals(named, copies);
  });
}

/** Files that a line of output names as its source. */
export function filesQuoted({ actions, session }: WorkingState): string[] {
  return actions.flatMap(
    ({ output, cwd = session.cwd }) =>
      output?.match(LINES_OF_FILES)?.flatMap((line) => fileOfLine(line, cwd) ?? []) ?? [],
  );
}

function emptied({ input, output, diff, command, ...action }: Action): Action {
  const mayHoldContent = command !== undefined && WRITES.test(command);
  return {
    ...action,
    withheld: true,
    command: mayHoldContent ? `${/[\w./-]+/.exec(command)?.[0] ?? ''} ${WITHHELD}` : command,
  };
}

/** Of every output, since the agent may repeat a line that a brief would not quote. */
export function foundLines(rows: readonly Row[], sessionCwd: string | null): FoundLine[] {
  return rows.flatMap((row) => {
    if (row.kind !== 'action' || !row.output) return [];
    return Array.from(row.output.matchAll(FOUND_LINE)).flatMap(({ 0: rest, 1: name = '', 2: text = '' }) => {
      const isContent = hasPrivateName(name) || (name.includes('.') && !DIAGNOSTIC.test(name + rest));
      return isContent ? { file: absolutePath(row.cwd ?? sessionCwd, name), text } : [];
    });
  });
}

/** What the agent saw of private files, or wrote to them. */
function linesOfRows(rows: readonly Row[], hidden: Set<string>): string[] {
  return rows.flatMap((row) => {
    if (row.kind !== 'action' || !hidden.has(row.id)) return [];
    const { output = '', diff = '', command = '' } = row;
    return [output, diff, WRITES.test(command) ? command : ''].flatMap((text) => text.split('\n'));
  });
}

/** `rows` hold private content that may have been repeated. */
export function withoutPrivateContent(
  state: WorkingState,
  rows: readonly Row[],
  { touched, found }: { touched: string[][]; found: FoundLine[] },
  isPrivate: IsPrivate,
): WorkingState {
  const { title, cwd: folder } = state.session;
  const isData = (path: string): boolean =>
    isPrivate(path) && (hasPrivateName(path) || !GENERATED.test(pathWithin(folder, path)));
  const showing = (isOne: IsPrivate): Action[] => state.actions.filter((_, at) => touched[at]?.some(isOne));
  const idsOf = (actions: Action[]): Set<string> => new Set(actions.map(({ rowId }) => rowId));
  const searched = found.flatMap(({ file, text }) => (isData(file) ? text : []));
  const linesOf = (ids: Set<string>): SeenLines =>
    new SeenLines([...linesOfRows(rows, ids), ...searched], WITHHELD);
  const hidden = idsOf(showing(isPrivate));
  const seen = linesOf(hidden);
  // Of a line that also runs a program, much of the output is that program's.
  const onlyLooks = ({ command = '' }: Action): boolean =>
    !stepsOf(command).some(({ bare }) => doesWork(bare));
  const data = linesOf(idsOf(showing(isData).filter(onlyLooks)));
  const values = patternOfLines(seen.all);
  const withoutValues = (text: string): string => (values ? text.replace(values, WITHHELD) : text);
  const withoutSettings = (text: string): string => withoutValues(seen.withoutSettings(text));
  const withoutData = (text: string): string => withoutSettings(data.withoutAny(text));
  const withoutRepeats = (text: string): string => withoutData(seen.withoutWhole(text));
  const withoutQuotes = (output: string, cwd = state.session.cwd): string =>
    withoutData(output).replace(LINES_OF_FILES, (line) => {
      const file = fileOfLine(line, cwd);
      return file !== undefined && isPrivate(file)
        ? `${LINE_OF_FILE.exec(line)?.[0] ?? ''} ${WITHHELD}`
        : line;
    });
  return {
    ...state,
    session: { ...state.session, title: title && withoutValues(title) },
    plan: state.plan.map((step) => ({ ...step, text: withoutRepeats(step.text) })),
    waiting: state.waiting?.map(withoutValues),
    messages: state.messages.map((message) => ({
      ...message,
      answers: message.answers && withoutRepeats(message.answers),
      text: message.role === 'user' ? withoutValues(message.text) : withoutRepeats(message.text),
    })),
    actions: state.actions
      .map((action) => (hidden.has(action.rowId) ? emptied(action) : action))
      .map((action) => ({
        ...action,
        command: action.command && withoutSettings(action.command),
        input: action.input && withoutSettings(action.input),
        diff: action.diff && withoutData(action.diff),
        output: action.output && withoutQuotes(action.output, action.cwd),
      })),
  };
}
