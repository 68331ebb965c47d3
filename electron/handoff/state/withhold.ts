// Drops the content of private files from a session, by whichever way it got there.
import type { ActionRow, Row } from '../../api/model/session.ts';
import { reportsFailure } from '../../base/commands/command-outcome.ts';
import { doesWork, isCheck } from '../../base/commands/programs.ts';
import { stepsOf } from '../../base/commands/shell-steps.ts';
import { ENV_FILE, patternOfFiles } from '../redaction/private-values.ts';
import type { TextFile } from '../redaction/settings-files.ts';
import { withOriginals } from './copies.ts';
import { readMoved, readPrivateFiles } from './private-content.ts';
import { isGenerated, privateAmong } from './private-files.ts';
import { SeenLines, telltales, WITHHELD } from './seen-lines.ts';
import { movesOf, standInFor } from './stand-ins.ts';
import { foundLines, traceActions, withoutFound } from './traces.ts';
import { type Action, pathWithin, type WorkingState } from './working-state.ts';

const WRITES = /<<|(?<![\d&])>|\btee\b|\s-[a-z]*[ice]\b/;
/** Notes and saved output quote these, and they are still the failing program's own words. */
const OF_A_CRASH =
  /^(?:[\w.]*(?:Error|Exception)(?: \[\w+\])?:|Traceback \(|at \S.*[./:][a-z]\w*(?::\d+)+\)?$|File ".+", line \d)/;
const SETTING = /^(?:export )?[A-Z][A-Z\d_]*=/;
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

/** `.env` files as the session saw them, since they may have changed or gone. */
function settingsSeen(rows: readonly Row[], actions: Action[], touched: string[][]): TextFile[] {
  const showing = actions.flatMap(({ rowId }, at) => {
    const path = touched[at]?.find((one) => ENV_FILE.test(one));
    return path ? { path, rowId } : [];
  });
  return Array.from(
    Map.groupBy(showing, ({ path }) => path),
    ([path, own]) => {
      const lines = textsOfRows(rows, new Set(own.map(({ rowId }) => rowId))).flatMap(telltales);
      return { path, text: lines.filter((line) => SETTING.test(line)).join('\n') };
    },
  );
}

/** Whatever its name, a text that holds a check's verdict is a log, and what the check printed is none of its content. */
function contentOf(texts: string[], actions: Action[]): string[] {
  if (texts.length === 0) return [];
  const ofChecks = new Set(
    actions.flatMap(({ command = '', output }) =>
      output && stepsOf(command).some(({ bare }) => isCheck(bare)) ? telltales(output) : [],
    ),
  );
  const content = texts.map(telltales).flatMap((lines) => {
    const isLog = lines.some((line) => ofChecks.has(line) && reportsFailure(line));
    return isLog ? lines.filter((line) => !ofChecks.has(line)) : lines;
  });
  const crashes = new SeenLines(content.filter((line) => OF_A_CRASH.test(line)));
  const printed = new Set(actions.flatMap(({ output = '' }) => crashes.foundIn(output)));
  return content.filter((line) => !printed.has(line));
}

function showsOnlyNamedFiles({ action, command }: ActionRow): boolean {
  if (command === undefined) return action === 'read';
  return !/[$`]/.test(command) && stepsOf(command).every(({ bare }) => PRINTS_ITS_FILES.test(bare[0] ?? ''));
}

/** Those that some action showed. What the session had said, written or read in its source by then went the other way, as into a build. */
async function shownOf(
  lines: SeenLines,
  rows: readonly Row[],
  hidden: Set<string>,
  readsSource: (row: ActionRow) => boolean | Promise<boolean>,
): Promise<string[]> {
  const isShown = new Map<string, boolean>();
  const newIn = (text = ''): string[] => lines.foundIn(text).filter((line) => !isShown.has(line));
  const note = (shown: boolean, found: string[]): void => found.forEach((line) => isShown.set(line, shown));
  for (const row of lines.all.size > 0 ? rows : []) {
    if (row.kind === 'assistant') note(false, newIn(row.text));
    if (row.kind !== 'action') continue;
    note(
      hidden.has(row.id),
      [row.diff, row.byPerson ? '' : row.command].flatMap((text) => newIn(text)),
    );
    const printed = newIn(row.output);
    if (printed.length > 0) note(hidden.has(row.id) || !(await readsSource(row)), printed);
  }
  return [...isShown.keys()].filter((line) => isShown.get(line));
}

/** `rows` hold private content that may have been repeated. */
export async function withoutPrivateContent(
  state: WorkingState,
  rows: readonly Row[],
  env: NodeJS.ProcessEnv,
  projectNow?: string,
): Promise<WorkingState> {
  const { title, cwd: folder } = state.session;
  const folderMoves = movesOf(state, projectNow);
  const reading = readPrivateFiles(folder && standInFor(folder, folderMoves), env);
  const { touched, searched, copies } = traceActions(state);
  const searches = [...new Set(searched.flat())];
  const found = foundLines(rows, folder);
  const moves = copies.filter(({ isMove }) => isMove);
  const others = new Set([...found.map(({ file }) => file), ...moves.map(({ from }) => from)]);
  const originals = [...others].flatMap((path) => withOriginals([path], copies));
  const inSearches = searches.map((files) => withOriginals(files, copies));
  const named = await privateAmong([...touched.flat(), ...inSearches.flat(), ...originals], env, folderMoves);
  const isPrivate: IsPrivate = (path) => named.has(path);
  const isData: IsPrivate = (path) => isPrivate(path) && !isGenerated(pathWithin(folder, path));
  const orOriginal = (isOne: IsPrivate, path: string): boolean => withOriginals([path], copies).some(isOne);
  const ofData = new Set([...others].filter((path) => orOriginal(isData, path)));
  const showing = (isOne: IsPrivate): Action[] => state.actions.filter((_, at) => touched[at]?.some(isOne));
  const idsOf = (actions: Action[]): Set<string> => new Set(actions.map(({ rowId }) => rowId));
  const ofPrivate = new Set(searches.filter((_, at) => inSearches[at]?.some(isPrivate)));
  const searching = idsOf(
    state.actions.filter((_, at) => searched[at]?.some((files) => ofPrivate.has(files))),
  );
  const naming = idsOf(showing(isPrivate));
  const hidden = new Set([...naming, ...searching]);
  const open = state.actions.filter(({ rowId }) => !hidden.has(rowId));

  const { texts, areTracked, withoutPublic } = await reading;
  const moved = readMoved(
    moves.flatMap(({ from, to }) => (ofData.has(from) ? to : [])),
    folder,
  );
  const readsSource = (row: ActionRow): boolean | Promise<boolean> =>
    showsOnlyNamedFiles(row) &&
    areTracked(touched[state.actions.findIndex(({ rowId }) => rowId === row.id)] ?? []);
  const onDisk = new SeenLines(contentOf([...texts, ...moved], open));
  const printed = await withoutPublic(await shownOf(onDisk, rows, hidden, readsSource));
  // Most of what a search printed is source, so only a reply that repeats a whole line loses it.
  const unnamed = await withoutPublic(textsOfRows(rows, searching).flatMap(telltales));
  const quoted = found.flatMap(({ file, text }) => (ofData.has(file) ? text : [])).join('\n');
  const seen = new SeenLines([
    ...[...textsOfRows(rows, naming), quoted].flatMap(telltales),
    ...printed,
    ...unnamed,
  ]);
  // Of a line that also runs a program, much of the output is that program's.
  const onlyLooks = ({ command = '' }: Action): boolean =>
    !stepsOf(command).some(({ bare }) => doesWork(bare));
  const read = [...textsOfRows(rows, idsOf(showing(isData).filter(onlyLooks))), quoted].filter(Boolean);
  const data = new SeenLines([...contentOf(read, open), ...printed]);
  const values = patternOfFiles(settingsSeen(rows, state.actions, touched), seen.all);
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
