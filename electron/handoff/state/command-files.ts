// The files that a shell line may print or fill. In doubt a file counts, since its content would otherwise be handed on.
import { globSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { extname, matchesGlob } from 'node:path';
import { absolutePath } from '../../agents/kit/rows.ts';
import { doesWork, isCheck } from '../../base/commands/programs.ts';
import { MAX_PARSED_CHARS, type Step, stepsOf } from '../../base/commands/shell-steps.ts';
import { hereDocumentsIn } from '../../base/commands/shell-syntax.ts';
import { hasPrivateName } from '../redaction/settings-files.ts';

/** They name a file without showing or filling it. */
const BLIND_PROGRAMS = /^(?:cd|pushd|rm|mkdir|ls|touch|chmod|cp|mv|test|source|\.)$/;
const INTERPRETERS = /^(?:node|bun|tsx|python3?|bash|sh)$/;
/** What follows these is a result, a setting or what to pass over. */
const NAMES_NO_INPUT = /^(?:-o|--out[\w-]*|--env-file|--exclude[\w-]*)(?:=|$)/;
const SHELL = /^(?:(?:ba|z|da)?sh|ssh)$/;
/** What a check runs, links or writes, and so does not quote as data. */
const OF_A_CHECK = /(?:test|spec)[^\\/]*$|\.(?:log|out|xml|prof|info|[oa]|so|jar)$|[\\/]node_modules[\\/]/i;
const LOG = /\.(?:log|out|txt)$/;
/** A message that is given as a here-document, in which nothing is run. */
const MESSAGE = /\s(?:-a?m|--message|--body)[= ]"\$\(cat <<'(\w+)'\n[^]*?\n\1\n\s*\)"/g;
const QUOTED_NAME = /(?<=["'])[^"'\n]{1,200}\.\w+(?=["'])/g;
const WORD = /[^\s"'`()<>,;:=|&{}[\]]{1,200}/g;
/** These private names are also words and expressions. */
const AMBIGUOUS = /^(?:credentials|.+\.(?:key|env))$/i;
const IN_CODE = /^(?:process|import\.meta|Deno|Bun)\.env$/;
const LAST_SLASH = /(?<=[^:])[\\/]$/;
const HOME = /^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/;
const UNKNOWN_FOLDER = /^\$(?:\w+|\{\w+\}|\([^)]*\))(?=\/)/;
/** A pattern with more of these is a regular expression, or could walk a whole disk. */
const MAX_WILDCARDS = 3;
/** A pattern would be expanded into every one of these numbers. */
const RANGE = /\{-?\w+\.\.[^{}]*\}/g;

/** The files that each pattern or search stands for, so that a session's commands look only once. */
export type Expansions = Map<string, string[]>;

export interface Command {
  /** With those of the scripts in its here-documents. */
  steps: { step: Step; folder: string | null }[];
  files: string[];
}

/** Undefined where nothing is there. */
export function isFile(path: string): boolean | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile();
  } catch {
    return undefined;
  }
}

/** A variable before a path most often stands for the project. */
function expanded(word: string): string {
  return word.replace(HOME, () => homedir()).replace(UNKNOWN_FOLDER, '.');
}

export function pathOf(word: string, folder: string | null): string {
  return absolutePath(folder, expanded(word)).replace(LAST_SLASH, '');
}

/** A leading dot is like any other letter, as it is to grep. */
export function matchesName(name: string, pattern: string): boolean {
  return matchesGlob(`x${name}`, `x${pattern.replace(RANGE, '*').replace(/\*+/g, '*')}`);
}

export function matchesOf(path: string, known: Expansions): string[] {
  const pattern = path.replace(RANGE, '*').replace(/\*+/g, '*');
  if ((pattern.match(/[*?]/g)?.length ?? 0) > MAX_WILDCARDS) return [];
  const matches = known.get(pattern) ?? globSync(pattern).filter(isFile);
  known.set(pattern, matches);
  return matches;
}

/** In code and prose, `sc.key` and “credentials” are mostly no files. */
export function filesInText(text: string, folder: string | null): string[] {
  const head = text.slice(0, MAX_PARSED_CHARS);
  const named = [...new Set(head.match(WORD))].filter((word) => {
    const isPath = /^\.|\//.test(word) && (hasPrivateName(word) || extname(word) !== '');
    if (hasPrivateName(word) && !AMBIGUOUS.test(word)) return true;
    return isPath || ((word.includes('.') || hasPrivateName(word)) && isFile(absolutePath(folder, word)));
  });
  return [...named, ...(head.match(QUOTED_NAME) ?? [])].map((name) => absolutePath(folder, name));
}

/** Its arguments, redirections and settings, but not the script that it runs. */
function operandsOf({ words, bare: [program = '', ...args], inputs, outputs }: Step): string[] {
  const isEchoed = SHELL.test(program) && args.some((word) => /^-\w*[xv]/.test(word));
  const script =
    INTERPRETERS.test(program) && !isEchoed ? args.findIndex((word) => !word.startsWith('-')) : -1;
  const isInput = (word: string, at: number): boolean =>
    (at !== script || /[\s(]/.test(word)) &&
    !NAMES_NO_INPUT.test(word) &&
    NAMES_NO_INPUT.exec(args[at - 1] ?? '')?.[0].endsWith('=') !== false;
  const settings = words.filter((word) => /^\w+=.*[./]/.test(word) && !args.includes(word));
  return [...settings, ...args.filter(isInput), ...inputs, ...outputs];
}

function isBlind({ bare: [program = '', ...args], then }: Step, next: Step | undefined): boolean {
  if (program !== 'find') return BLIND_PROGRAMS.test(program);
  const passesOn = then === '|' && !/^(?:head|tail|sort|wc|grep)$/.test(next?.bare[0] ?? '');
  return !passesOn && !args.some((word) => word.startsWith('-exec'));
}

function filesOfStep(step: Step, next: Step | undefined, folder: string | null, known: Expansions): string[] {
  const substitutes = step.words.some((word) => word.includes('$('));
  if (isBlind(step, next) && !substitutes) return [];
  const [checks, works] = [isCheck(step.bare) && !substitutes, doesWork(step.bare)];
  const mayShow = (path: string): boolean => {
    if (hasPrivateName(path)) return true;
    // A tool is given folders and tasks too, as in `tsc --outDir dist` or `npm run build`, and shows nothing of them.
    if (checks) return !OF_A_CHECK.test(path) && isFile(path) === true;
    return !works || (isFile(path) ?? extname(path) !== '');
  };
  const files: string[] = [];
  for (const operand of operandsOf(step)) {
    const word = /[~$\\]/.test(operand) ? expanded(operand).replace(/\\([ ()])/g, '$1') : operand;
    if (/\s/.test(word) && !word.includes('$(')) {
      const whole = absolutePath(folder, word);
      if (/^.{1,200}\.\w+$/.test(word) || isFile(whole)) files.push(whole);
      files.push(...filesInText(word, folder));
      continue;
    }
    for (const name of word.match(WORD) ?? []) {
      // The plain words of a check name its task or its tests.
      if (name.startsWith('-') || IN_CODE.test(name) || (checks && /^[a-z]+$/.test(name))) continue;
      const path = absolutePath(folder, name);
      if (mayShow(path)) files.push(path);
      if (/[*?]/.test(name) && !word.startsWith('-'))
        for (const match of matchesOf(path, known)) if (mayShow(match)) files.push(match);
    }
  }
  return files;
}

/** What a check wrote to a log, by itself, from a subshell or through a pipe, is its own output. */
function logsOf(steps: Step[], at: number): string[] {
  const { bare = [], outputs = [] } = steps[at] ?? {};
  const names = (bare[0] === 'tee' ? [...outputs, ...bare] : outputs).filter(
    (name) => LOG.test(name) && !hasPrivateName(name),
  );
  if (names.length === 0) return [];
  const start = bare[0] ? steps.slice(0, at).findLastIndex(({ then }) => then !== '|') + 1 : 0;
  return steps.slice(start, at + 1).some((step) => doesWork(step.bare) && isCheck(step.bare)) ? names : [];
}

export function folderOf<Cwd extends string | null>({ moves }: Step, cwd: Cwd): string | Cwd {
  return moves.reduce<string | Cwd>((here, to) => pathOf(to, here), cwd);
}

export function readCommand(command: string, cwd: string | null, known: Expansions): Command {
  const line = command.slice(0, MAX_PARSED_CHARS).replace(MESSAGE, '');
  const own = stepsOf(line);
  let steps = own.map((step) => ({ step, folder: folderOf(step, cwd) }));
  const logs: string[] = [];
  let files: string[] = [];
  for (const [at, { step, folder }] of steps.entries()) {
    for (const name of logsOf(own, at)) logs.push(pathOf(name, folder));
    files = files.concat(filesOfStep(step, own[at + 1], folder, known));
  }
  if (logs.length > 0) files = files.filter((path) => !logs.includes(path));
  const documents = hereDocumentsIn(line);
  const folders = documents.length > 0 ? new Set(steps.map(({ folder }) => folder)) : [];
  for (const folder of folders)
    for (const text of documents) {
      files = files.concat(filesInText(text, folder));
      if (text.includes('<<') || !own.some(({ bare }) => SHELL.test(bare[0] ?? ''))) continue;
      const script = readCommand(text, folder, known);
      [steps, files] = [steps.concat(script.steps), files.concat(script.files)];
    }
  return { steps, files };
}
