// How a command really went. The exit status of `npm test | tail` is that of `tail`, so the output has to say.
import { stripVTControlCharacters } from 'node:util';
import { anyOf, doesWork, isCheck, isTest } from './programs.ts';
import { type Step, stepsOf } from './shell-steps.ts';

export type CommandOutcome = 'ok' | 'failed' | 'unknown';

const READ_CHARS = 20_000;
const LINE_CHARS = 300;
/** Agents drop the blank lines around an output. */
const TRIMMED_LINES = 2;

const eitherOf = (...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'));

const CRASH = eitherOf(
  /^(fatal|error|ERROR|panic)(\[\w+\])?: |^Traceback \(most recent|^Segmentation fault/,
  /^npm (ERR!|error) |ELIFECYCLE|^error Command failed|^make(\[\d+\])?: \*\*\*|^ninja: build stopped/,
  /^(\S*sh|\(eval\)):.*(not found|[Nn]o such file)|^Node\.js v\d+\.\d+\.\d+$/,
);
const FAILURE = eitherOf(
  CRASH,
  /(^|[,|=;:(] ?|^(Tests|Test Files|Errors|Found|[✖✗×]) +)[1-9]\d* (tests? |specs? )?(failed|failing|fail|failures?|errors?)( ?[,.;|)(]|$| in | and )/,
  /^(--- )?FAIL(ED|URES?)?\b|^not ok \d+(?!.*# TODO)|^[#ℹ] (fail|cancelled) [1-9]|\b(Failures|Errors|Failed): +[1-9]/,
  /\bBUILD FAIL(ED|URE)\b|\bTEST FAILED\b|^Build FAILED|^test result: FAILED|^Failed to compile|^error during build/,
  /\berror (TS|CS)\d+:|^\S+:\d+(:\d+)?: (fatal )?error\b|^(vet: )?\S+\.go:\d+:\d+: |^[1-9]\d* issues:$/,
  /^AssertionError\b|^CMake Error|^\[ERROR\] |^✖ failing tests|^\[warn\] Code style issues|^\S+\.py:\d+:\d+: [A-Z]+\d+ /,
  /^Jest: .*(threshold .*not met|does not meet .*threshold)|^!+ KeyboardInterrupt\b|\b[1-9]\d* errors? occurred outside of/,
);
/** A line that sums up a whole run. */
const PASS = eitherOf(
  /(^|[,|=] ?|^(Tests:?) +)[1-9]\d* (tests? )?passed( ?[,.|]|$| in |(?<=^Tests.*) \()/,
  /^[#ℹ] fail 0$|^0 fail$|, 0 (failures|failed)\b(?!;)|^OK( \(.*\))?$|^100% tests passed|^All (\d+ )?(tests|checks) passed/,
  /^(\[[\w:-]+\] )?0 issues\.$|^Success: no issues|^Found 0 errors|\bBUILD SUCCE(SS|SSFUL|EDED)\b|^✓ built in /,
);
/** A line about one part of a run. */
const PART_PASS = /^ok\s+\S+\s+(\(cached\)|[\d.]+s)|^PASS\b|^test result: ok|^[1-9]\d* (passing\b|passed \()/;
/** What agents add to a command's output. */
const WRAPPING =
  /^(\((\w+ completed with )?no output\)|\(empty\)|(Exit code|Command exited with code) \d+|Shell cwd was reset .*)?$/;

/** They exit with 1 to say "no". */
const ASKS = anyOf('[ef]?grep rg ag test \\[\\[? diff cmp ls which');
/** What they print is often the record of some other run. */
const QUOTES_OTHERS = anyOf('git gh glab curl wget kubectl journalctl');

function linesOf(output: string): string[] {
  return stripVTControlCharacters(output.slice(-READ_CHARS))
    .split(/\r\n?|\n/)
    .map((line) => line.trim().slice(0, LINE_CHARS));
}

export function isSilent(output: string): boolean {
  return output.trim().length < LINE_CHARS && linesOf(output).every((line) => WRAPPING.test(line));
}

/** Whether a line of output is a tool's own word that it failed. */
export function reportsFailure(line: string): boolean {
  return FAILURE.test(line.trim().slice(0, LINE_CHARS));
}

/** For a line whose exit status is not known. */
export function checkShowsFailure(command: string, output: string): boolean {
  return stepsOf(command).some(({ bare }) => isCheck(bare)) && linesOf(output).some(reportsFailure);
}

function filtersAfter(steps: Step[], index: number): Step[] {
  const last = steps.findIndex(({ then }, at) => at >= index && then !== '|');
  return steps.slice(index + 1, last + 1);
}

/** Whether `head` or `tail` may have left something out. */
function mayHaveCut(options: string, lines: string[]): boolean {
  const limit = Number(/\d+/.exec(options)?.[0] ?? 10);
  return /(^| )(-c|--bytes)/.test(options) || lines.length + TRIMMED_LINES >= limit;
}

/** Runners report failures last, or on lines that say so. */
function showsFailures({ bare: [program = '', ...rest] }: Step, lines: string[]): boolean {
  const text = rest.join(' ');
  const hasFileCount = lines.some((line) => /^Test (Files|Suites)\b/.test(line));
  if (program === 'head') return !mayHaveCut(text, lines);
  // Vitest and Jest count a file that did not load only on the line above this one.
  if (program === 'tail')
    return (
      hasFileCount || !lines.some((line) => /^Tests:? +\d+ passed/.test(line)) || !mayHaveCut(text, lines)
    );
  if (/grep$|^rg$/.test(program)) {
    if (/(^| )-\w*v/.test(text)) return !/fail/i.test(text);
    if (/FAIL/.test(text) || /(^| )-\w*i.*fail/.test(text)) return true;
    // A summary has its failures in lower case, or beside its count of files.
    const wantsSummary = /fail|BUILD(?! ?S)/.test(text) || hasFileCount;
    return wantsSummary && lines.some((line) => PASS.test(line));
  }
  return program === 'sed' ? /^(-[Eer] )*s\W/.test(text) : /^(tee|cat|cut|tr|uniq)$/.test(program);
}

function echoed(step?: Step): string {
  return step?.bare[0] === 'echo' ? step.bare.slice(1).join(' ').trim() : '';
}

/** Which of the `codes` that were printed alike is that of the `echo` at `index`. */
function outcomeAmong(codes: string[], steps: Step[], index: number): CommandOutcome {
  const echoes = steps.flatMap((step, at) => (echoed(step) === echoed(steps[index]) ? at : []));
  const place =
    echoes.length === codes.length ? echoes.indexOf(index) : index === steps.length - 1 ? -1 : undefined;
  const own = place === undefined ? codes : [codes.at(place) ?? []].flat();
  const [outcome = 'unknown', other] = new Set(own.map((code) => (code === '0' ? 'ok' : 'failed')));
  return other ? 'unknown' : outcome;
}

/** The status that the line itself printed: `; echo "exit $?"`, or `&& echo passed || echo broke`. */
function echoedOutcome(steps: Step[], index: number, lines: string[]): CommandOutcome {
  const last = index + filtersAfter(steps, index).length;
  const [joint, next] = [steps[last]?.then, steps[last + 1]];
  const text = echoed(next);
  if (!text) return 'unknown';

  const [before = '', after] = text.split(last === index ? /\$\?|\$\{PIPESTATUS\[0\]\}/ : '${PIPESTATUS[0]}');
  if (after !== undefined) {
    const codes = lines
      .filter((line) => line.startsWith(before) && line.endsWith(after))
      .map((line) => line.slice(before.length, line.length - after.length))
      .filter((printed) => /^\d+$/.test(printed));
    return outcomeAmong(codes, steps, last + 1);
  }
  // Other commands are often only asked: `git config user.name || echo none`.
  if (last > index || !isCheck(steps[index]?.bare ?? [])) return 'unknown';
  if (lines.includes(text)) return joint === '&&' ? 'ok' : joint === '||' ? 'failed' : 'unknown';
  const otherwise = joint === '&&' && next?.then === '||' && echoed(steps[last + 2]);
  return otherwise && lines.includes(otherwise) ? 'failed' : 'unknown';
}

function outcomeInOutput(steps: Step[], masked: Step[], output: string): CommandOutcome {
  const lines = linesOf(output);
  const told = masked.map((step) => echoedOutcome(steps, steps.indexOf(step), lines));
  if (told.includes('failed')) return 'failed';
  const open = masked.filter((_step, index) => told[index] === 'unknown');
  if (open.length === 0) return 'ok';

  const isQuoting = open.every(({ bare: [program = ''] }) => QUOTES_OTHERS.test(program));
  if (lines.some((line) => (isQuoting ? CRASH : FAILURE).test(line))) return 'failed';
  if (isQuoting) return 'unknown';
  // A linter or a compiler that fails says so from its first line, where a test runner need not.
  const testing = open.filter(({ bare }) => isTest(bare));
  const isWhole = (testing.length > 0 ? testing : open).every((step) =>
    filtersAfter(steps, steps.indexOf(step)).every((filter) => showsFailures(filter, lines)),
  );
  // A pass counts only when the failure of another part would have shown.
  if (!isWhole) return 'unknown';
  const passes = lines.filter((line) => PASS.test(line) || PART_PASS.test(line));
  // A linter's all-clear says nothing of the tests beside it.
  const testPasses = passes.filter((line) => !/issues|errors$|checks|built/.test(line)).length;
  return passes.length > 0 && testPasses >= testing.length ? 'ok' : 'unknown';
}

/**
 * The outcome of a line's checks or, where it has none, of its last command that does work.
 * `exit` is how the whole line ended. It stands unless something after those commands decided it.
 */
export function commandOutcome(command: string, exit: 'ok' | 'failed', output: string): CommandOutcome {
  const steps = stepsOf(command);
  const work = steps.filter(({ bare, isAlternative }) => doesWork(bare) && !isAlternative);
  const checks = work.filter(({ bare }) => isCheck(bare));
  const subjects = checks.length ? checks : work.slice(-1);
  const masked = subjects.filter(({ endsLine }) => !endsLine);
  if (exit === 'ok') return masked.length ? outcomeInOutput(steps, masked, output) : 'ok';

  const doubted = subjects.filter((step) => {
    const index = steps.indexOf(step);
    // Under `pipefail`, `head` fails a line by cutting off what feeds it.
    return (step.endsLine ? filtersAfter(steps, index) : steps.slice(index + 1)).some(
      ({ bare: [program = ''], endsLine }) =>
        endsLine && (ASKS.test(program) || (step.endsLine && program === 'head')),
    );
  });
  return doubted.length ? outcomeInOutput(steps, doubted, output) : 'failed';
}
