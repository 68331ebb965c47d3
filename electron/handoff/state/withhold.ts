// Drops the content of private files from a session, by whichever way it got there.
import { statSync } from 'node:fs';
import { extname } from 'node:path';
import type { Row } from '../../api/model/session.ts';
import { doesWork, isCheck, unwrapped } from '../../base/commands/programs.ts';
import { absolutePath } from '../../agents/kit/rows.ts';
import { patternOfLines } from '../redaction/private-values.ts';
import { hasPrivateName } from '../redaction/settings-files.ts';
import type { Action, WorkingState } from './working-state.ts';

const WITHHELD = '[withheld]';
/** They name a file without showing or filling it. */
const BLIND_PROGRAMS = /^(?:cd|rm|mkdir|ls|touch|chmod|cp|mv|test|source|\.)$/;
const INTERPRETERS = /^(?:node|bun|npx|tsx|python3?|bash|sh)$/;
const OUTPUT_OPTION = /\s(?:-o|--out[\w-]*|--env-file)[= ]\S+/g;
const LOG = /(?:>|\btee(?: -a)?) ?([^\s&|;<>]+)/g;
/** A compiler's complaint about a generated file is not that file's content. */
const DIAGNOSTIC = /^[^\s:]+(?::\d+){1,2}:? (?:- )?(?:fatal )?(?:error|warning)\b/;
const LEADING_SETTINGS = /^\s*(?:\w+=[\w-]*\s+)+/;
/** A message that is given as a here-document, in which nothing is run. */
const MESSAGE = /\s(?:-a?m|--message|--body)[= ]"\$\(cat <<'(\w+)'\n[^]*?\n\1\n\s*\)"/g;
const WRITES = /<<|(?<![\d&])>|\btee\b|\s-[a-z]*[ice]\b/;
/** As `grep -r` and `diff` print them. */
const LINE_OF_FILE = /^([^\s:]{1,200}?)(?::|-\d+-)/;
/** Finds those lines in a whole output, far sooner than trying each. */
const LINES_OF_FILES = new RegExp(`${LINE_OF_FILE.source}.*`, 'gm');
/** Starts from the colon, which is much quicker than trying every line. */
const FOUND_LINE = /:(?<=^([^\s:]{1,200}):)(?:\d+:)?(.*)/gm;
const DIFF_HEADER = /^(?:\+\+\+|---) (?:[ab]\/)?(\S+)/gm;
const SETTING = /\b\w+=(?:"[^"\n]*"|[^\s`]*[^\s`,.;)])/g;
const MIN_TELLTALE_CHARS = 10;
const MAX_SCANNED_CHARS = 20_000;

export type IsPrivate = (path: string) => boolean;

function wordsOf(text: string): string[] {
  const head = text.slice(0, MAX_SCANNED_CHARS);
  const quoted = head.match(/(?<=["'])[^"'\n]{1,200}\.\w+(?=["'])/g) ?? [];
  return [...(head.match(/[^\s"'`()<>,;:=|&{}[\]]{1,200}/g) ?? []), ...quoted];
}

/** A tool is given folders and tasks too, as in `tsc --outDir dist` or `npm run build`, and shows nothing of them. */
function isFile(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? extname(path) !== '';
  } catch {
    return extname(path) !== '';
  }
}

/** The words of a command that may name a file which it prints or fills, resolved as its `cd`s go. */
function filesOfCommand(command: string, cwd: string | null): string[] {
  let folder = cwd;
  const head = command.slice(0, MAX_SCANNED_CHARS).replace(MESSAGE, '');
  const parts = head.split(/&&|[;|\n]/).map((part) => {
    const words = wordsOf(part.replace(LEADING_SETTINGS, '').replace(OUTPUT_OPTION, ''));
    const bare = unwrapped(words);
    return { part, words, checks: isCheck(bare), works: doesWork(bare) };
  });
  // What a check wrote to a log is its own output.
  const logs = parts.some(({ checks }) => checks) ? Array.from(head.matchAll(LOG), ([, name]) => name) : [];
  const files: string[] = [];
  for (const { part, words, checks, works } of parts) {
    const program = words[0] ?? '';
    if (program === 'cd' && words[1]) folder = absolutePath(folder, words[1]);
    const substitutes = part.includes('$(');
    if (BLIND_PROGRAMS.test(program) && !substitutes) continue;
    for (const word of words.slice(INTERPRETERS.test(program) ? 2 : 1)) {
      if (word.startsWith('-')) continue;
      const isPrivate = hasPrivateName(word);
      const isOwnOutput =
        (checks && !substitutes) || (logs.includes(word) && /\.(?:log|out|txt)$/.test(word));
      if (isOwnOutput && !isPrivate) continue;
      const path = absolutePath(folder, word);
      if (isPrivate || !works || isFile(path)) files.push(path);
    }
  }
  return files;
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
  return actions.map(({ paths, command = '', cwd = session.cwd, input, output }) => {
    const line = `${cwd}\0${command}`;
    if (!ofCommand.has(line)) ofCommand.set(line, filesOfCommand(command, cwd));
    const named = [
      ...(input && paths.length === 0 ? wordsOf(input) : []),
      ...Array.from(output?.matchAll(DIFF_HEADER) ?? [], ([, name = '']) => name),
    ];
    return [...paths, ...(ofCommand.get(line) ?? []), ...named.map((name) => absolutePath(cwd, name))];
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
    command: mayHoldContent ? `${wordsOf(command)[0] ?? ''} ${WITHHELD}` : command,
  };
}

/** Without the line number or diff mark that a tool put before it. */
function bare(line: string): string {
  return line.replace(/^\s*(?:\d+[\t→|:]|[-+])?/, '').trim();
}

/** What the agent saw of private files, or wrote to them. */
function privateLines(rows: readonly Row[], hidden: Set<string>): string[] {
  return rows.flatMap((row) => {
    if (row.kind !== 'action') return [];
    const { output = '', diff = '', command = '' } = row;
    if (hidden.has(row.id))
      return [output, diff, WRITES.test(command) ? command : ''].flatMap((text) =>
        text.split('\n').map(bare),
      );
    return Array.from(output.matchAll(FOUND_LINE)).flatMap(([, name = '', line = '']) =>
      hasPrivateName(name) ? line.trim() : [],
    );
  });
}

/** `touched` is from `filesTouched`. `rows` hold private content that may have been repeated. */
export function withoutPrivateContent(
  state: WorkingState,
  rows: readonly Row[],
  touched: string[][],
  isPrivate: IsPrivate,
): WorkingState {
  const { title } = state.session;
  const hidden = new Set(
    state.actions.filter((_, at) => touched[at]?.some(isPrivate)).map(({ rowId }) => rowId),
  );
  const seen = new Set(privateLines(rows, hidden).filter((line) => line.length >= MIN_TELLTALE_CHARS));
  const values = patternOfLines(seen);
  const withoutValues = (text: string): string => (values ? text.replace(values, WITHHELD) : text);
  const withoutSettings = (text: string): string =>
    withoutValues(
      seen.size === 0
        ? text
        : text.replace(SETTING, (setting) =>
            seen.has(setting) || seen.has(`export ${setting}`) ? WITHHELD : setting,
          ),
    );
  const withoutRepeats = (text: string): string =>
    withoutSettings(
      seen.size === 0 ? text : text.replace(/[^\n`]+/g, (part) => (seen.has(bare(part)) ? WITHHELD : part)),
    );
  const withoutQuotes = (output: string, cwd = state.session.cwd): string =>
    withoutSettings(output).replace(LINES_OF_FILES, (line) => {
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
        diff: action.diff && withoutSettings(action.diff),
        output: action.output && withoutQuotes(action.output, action.cwd),
      })),
  };
}
