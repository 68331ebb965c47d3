// The files that a shell line writes, as far as its own words tell.
import { posix } from 'node:path';
import { type Step, stepsOf } from './shell-steps.ts';

const MAY_WRITE =
  /(?<![=-])>(?![&=]| ?\/dev\/)|\b(?:tee|truncate|rm|unlink|mv|cp|touch|chmod|ln)\s|\b(?:g?sed|perl)\s[^|]*?(?<=\s)-(?:[a-zA-Z0-9]*i|-in-place)|\s(?:-w|--write)\s/;
const TOUCHES = /^(touch|chmod|ln)$/;
const EXPANDS = /[$*?{`]|^~/;
const FOLDER = /(^|\/)\.{0,2}$/;
const RECURSIVE = /^-([a-zA-Z]*[rRa]|-recursive|-archive)/;
const INTO_FOLDER = /^-(-target-directory=?|[a-su-zA-RT-Z]*t)/;

export interface Writes {
  /** Written, moved or removed. Relative to the folder that the line starts in, unless absolute. */
  files: string[];
  /** Given a new time, mode or link. */
  touched: string[];
  /** It also writes files that its words do not name: through a variable, a pattern or a whole folder. */
  unnamed: boolean;
}

/** The words that are no options. `takesValue` matches the options that a value follows. */
function operands(args: string[], takesValue?: RegExp): string[] {
  return args.filter((word, at) => word && !word.startsWith('-') && !takesValue?.test(args[at - 1] ?? ''));
}

/** For `sed` and `perl`, whose first operand is the script unless an option gave one. */
function editedInPlace(args: string[]): string[] {
  if (!args.some((word) => /^-([nprsuzElaw0-9]*i|-in-place)/.test(word))) return [];
  const script = /^-([a-zA-Z0-9]*[ef]|-expression|-file)$/;
  // The BSD `sed` takes a backup suffix as a word of its own.
  const rest = args.filter((word, at) => !(args[at - 1] === '-i' && /^\.\w+$/.test(word)));
  const hasScript = rest.some((word) => script.test(word) || word.startsWith('--expression='));
  return operands(rest, script).slice(hasScript ? 0 : 1);
}

/** What `cp` or `mv` takes, and where to. A folder that an option names ends in a slash. */
export function transferOf(args: string[]): { sources: string[]; target: string } {
  const words = args
    .flatMap((word) => (INTO_FOLDER.test(word) ? ['-t', word.replace(INTO_FOLDER, '')] : word))
    .filter(Boolean);
  const sources = operands(words, /^-(t|[a-zA-Z]*S|-suffix)$/);
  const option = words.indexOf('-t');
  return { sources, target: option < 0 ? (sources.pop() ?? '.') : `${words[option + 1] ?? '.'}/` };
}

function destinations(args: string[]): string[] {
  const { sources, target } = transferOf(args);
  const intoFolder = sources.length > 1 || FOLDER.test(target) || sources.some((one) => one.includes('*'));
  return intoFolder ? sources.map((source) => posix.join(target, posix.basename(source))) : [target];
}

/** `.` stands for whatever is in a folder. */
function writtenBy([program, ...args]: string[]): string[] {
  const recursive = args.some((word) => RECURSIVE.test(word));
  switch (program) {
    case 'tee':
    case 'unlink':
      return operands(args);
    case 'truncate':
      return operands(args, /^-[rs]$/);
    case 'rm':
      return recursive ? ['.'] : operands(args);
    case 'cp':
      return recursive ? ['.'] : destinations(args);
    case 'mv':
      return [...transferOf(args).sources, ...destinations(args)];
    case 'sed':
    case 'gsed':
    case 'perl':
      return editedInPlace(args);
    case 'gofmt':
    case 'goimports':
    case 'prettier':
      if (!args.includes('-w') && !args.includes('--write')) return [];
      return operands(args, /^--(config|ignore-path)$/).map((word) => (posix.extname(word) ? word : '.'));
    case 'git':
      return /^(mv|rm)$/.test(args[0] ?? '') && !args.includes('--cached') ? writtenBy(args) : [];
    default:
      return [];
  }
}

function removedBy([program, ...args]: string[]): string[] {
  if (program === 'git') return writtenBy([program, ...args]).length > 0 ? removedBy(args) : [];
  if (program === 'mv') return transferOf(args).sources;
  return program === 'rm' || program === 'unlink' ? operands(args) : [];
}

function touchedBy([program = '', ...args]: string[]): string[] {
  return TOUCHES.test(program) ? operands(args, /^-[dtrm]$/).slice(program === 'chmod' ? 1 : 0) : [];
}

/** The words that name what it writes. */
function targetsOf({ bare, outputs }: Step): string[] {
  // Between `[[` and `]]`, and in arithmetic, `>` compares.
  const redirected = bare[0] === '[[' ? [] : outputs.filter((word) => !/^(\d+$|=)/.test(word));
  return [...redirected, ...writtenBy(bare)].filter((word) => !word.startsWith('/dev/'));
}

/** Undefined where the words do not name one path. */
function pathOf({ moves }: Step, word: string): string | undefined {
  const parts = [...moves, word];
  const way = parts.slice(
    Math.max(
      0,
      parts.findLastIndex((part) => part.startsWith('/')),
    ),
  );
  if (FOLDER.test(word) || way.some((part) => EXPANDS.test(part))) return undefined;
  return posix.join(...way).replace(/\\([ ()[\]&])/g, '$1');
}

/** A quick look that spares most lines the parsing. */
export function mayWrite(line: string): boolean {
  return MAY_WRITE.test(line);
}

export function writesOf(line: string): Writes {
  const steps = mayWrite(line) ? stepsOf(line) : [];
  const files = steps.flatMap((step) => targetsOf(step).map((word) => pathOf(step, word)));
  const touched = steps.flatMap((step) => touchedBy(step.bare).map((word) => pathOf(step, word)));
  const named = (paths: (string | undefined)[]): string[] =>
    [...new Set(paths)].filter((path) => path !== undefined);
  return {
    files: named(files),
    touched: named(touched),
    unnamed: [...files, ...touched].includes(undefined),
  };
}

/** Those of its `files` that it removes or moves away, and does not write again. */
export function removalsOf(line: string): string[] {
  const removed = new Set<string | undefined>();
  for (const step of stepsOf(line)) {
    for (const word of targetsOf(step)) removed.delete(pathOf(step, word));
    for (const word of removedBy(step.bare)) removed.add(pathOf(step, word));
  }
  return [...removed].filter((path) => path !== undefined);
}
