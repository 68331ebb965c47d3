// Drops the content of private files from a session, by whichever way it got there.
import type { ActionRow, Row } from '../../api/model/session.ts';
import { reportsFailure } from '../../base/commands/command-outcome.ts';
import { doesWork, isCheck } from '../../base/commands/programs.ts';
import { stepsOf } from '../../base/commands/shell-steps.ts';
import { patternOfLines } from '../redaction/private-values.ts';
import { withOriginals } from './copies.ts';
import { readMoved, readPrivateFiles } from './private-content.ts';
import { isGenerated, privateAmong } from './private-files.ts';
import { SeenLines, telltales, WITHHELD } from './seen-lines.ts';
import { foundLines, traceActions, withoutFound } from './traces.ts';
import { type Action, pathWithin, type WorkingState } from './working-state.ts';

const WRITES = /<<|(?<![\d&])>|\btee\b|\s-[a-z]*[ice]\b/;
/** Notes and saved output quote these, and they are still the failing program's own words. */
const OF_A_CRASH = /^(?:[\w.]*(?:Error|Exception):|Traceback \(|at \S.*:\d+\)?$|File ".+", line \d)/;
const PRINTS_ITS_FILES = /^(?:cd|cat|head|tail|sed|nl)$/;

type IsPrivate = (path: string) => boolean;

function emptied({ input, output, diff, command, ...action }: Action): Action {
  const mayHoldContent = command !== undefined && WRITES.test(command);
  return {
    ...action,
    withheld: true,
    command: mayHoldContent ? `${/[\w./-]+/.exec(command)?.[0] ?? ''} ${WITHHELD}` : command,
  };
}

/** What the agent saw of private files, or wrote to them. */
function textsOfRows(rows: readonly Row[], hidden: Set<string>): string[] {
  return rows.flatMap((row) => {
    if (row.kind !== 'action' || !hidden.has(row.id)) return [];
    const { output = '', diff = '', command = '' } = row;
    return [output, diff, WRITES.test(command) ? command : ''];
  });
}

/** Whatever its name, a text that holds a check's verdict is a log, and what the check printed is none of its content. */
function contentOf(texts: string[], actions: Action[]): string[] {
  if (texts.length === 0) return [];
  const ofChecks = new Set(
    actions.flatMap(({ command = '', output }) =>
      output && stepsOf(command).some(({ bare }) => isCheck(bare)) ? telltales(output) : [],
    ),
  );
  return texts.flatMap((text) => {
    const lines = telltales(text).filter((line) => !OF_A_CRASH.test(line));
    const isLog = lines.some((line) => ofChecks.has(line) && reportsFailure(line));
    return isLog ? lines.filter((line) => !ofChecks.has(line)) : lines;
  });
}

function showsOnlyNamedFiles({ action, command }: ActionRow): boolean {
  if (command === undefined) return action === 'read';
  return !/[$`]/.test(command) && stepsOf(command).every(({ bare }) => PRINTS_ITS_FILES.test(bare[0] ?? ''));
}

/** Those that some action showed. What the session had said, written or read in an open file by then went the other way, as into a build. */
function shownOf(lines: SeenLines, rows: readonly Row[], hidden: Set<string>): string[] {
  const isShown = new Map<string, boolean>();
  const note = (shown: boolean, ...texts: (string | undefined)[]): void => {
    for (const line of texts.flatMap((text = '') => lines.foundIn(text)))
      if (!isShown.has(line)) isShown.set(line, shown);
  };
  for (const row of lines.all.size > 0 ? rows : []) {
    if (row.kind === 'assistant') note(false, row.text);
    if (row.kind !== 'action') continue;
    note(hidden.has(row.id), row.diff, row.byPerson ? '' : row.command);
    note(hidden.has(row.id) || !showsOnlyNamedFiles(row), row.output);
  }
  return [...isShown.keys()].filter((line) => isShown.get(line));
}

/** `rows` hold private content that may have been repeated. */
export async function withoutPrivateContent(
  state: WorkingState,
  rows: readonly Row[],
  env: NodeJS.ProcessEnv,
): Promise<WorkingState> {
  const { title, cwd: folder } = state.session;
  const reading = readPrivateFiles(folder, env);
  const { touched, copies } = traceActions(state);
  const found = foundLines(rows, folder);
  const moves = copies.filter(({ isMove }) => isMove);
  const others = new Set([...found.map(({ file }) => file), ...moves.map(({ from }) => from)]);
  const originals = [...others].flatMap((path) => withOriginals([path], copies));
  const named = await privateAmong([...touched.flat(), ...originals], env);
  const isPrivate: IsPrivate = (path) => named.has(path);
  const isData: IsPrivate = (path) => isPrivate(path) && !isGenerated(pathWithin(folder, path));
  const orOriginal = (isOne: IsPrivate, path: string): boolean => withOriginals([path], copies).some(isOne);
  const ofData = new Set([...others].filter((path) => orOriginal(isData, path)));
  const showing = (isOne: IsPrivate): Action[] => state.actions.filter((_, at) => touched[at]?.some(isOne));
  const idsOf = (actions: Action[]): Set<string> => new Set(actions.map(({ rowId }) => rowId));
  const hidden = idsOf(showing(isPrivate));
  const open = state.actions.filter(({ rowId }) => !hidden.has(rowId));

  const { files, withoutPublic } = await reading;
  const moved = readMoved(
    moves.flatMap(({ from, to }) => (ofData.has(from) ? to : [])),
    folder,
  );
  const texts = [...files, ...moved].map(({ text }) => text);
  const printed = await withoutPublic(shownOf(new SeenLines(contentOf(texts, open)), rows, hidden));
  const searched = found.flatMap(({ file, text }) => (ofData.has(file) ? text : [])).join('\n');
  const seen = new SeenLines([...[...textsOfRows(rows, hidden), searched].flatMap(telltales), ...printed]);
  // Of a line that also runs a program, much of the output is that program's.
  const onlyLooks = ({ command = '' }: Action): boolean =>
    !stepsOf(command).some(({ bare }) => doesWork(bare));
  const read = [...textsOfRows(rows, idsOf(showing(isData).filter(onlyLooks))), searched].filter(Boolean);
  const data = new SeenLines([...contentOf(read, open), ...printed]);
  const values = patternOfLines(seen.all);
  const withoutValues = (text: string): string => (values ? text.replace(values, WITHHELD) : text);
  const withoutSettings = (text: string): string => withoutValues(seen.withoutSettings(text));
  const withoutData = (text: string): string => withoutSettings(data.withoutAny(text));
  const withoutRepeats = (text: string): string => withoutData(seen.withoutWhole(text));
  const withoutQuotes = (output: string, cwd = folder): string =>
    withoutData(withoutFound(output, cwd, (path) => orOriginal(isPrivate, path)));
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
