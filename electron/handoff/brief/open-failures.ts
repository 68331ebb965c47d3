// Which commands failed, and have not been superseded by anything later.
import { homedir } from 'node:os';
import { doesWork, isCheck } from '../../base/commands/programs.ts';
import { type Step, stepsOf } from '../../base/commands/shell-steps.ts';
import { isWithin } from '../../base/paths.ts';
import { folderOf } from '../state/command-files.ts';
import type { Action } from '../state/working-state.ts';
import { covers, rerunsWhatFailed, type Scope, scopeOf } from './check-scope.ts';

/** An agent that ran commands in so many later turns has got round a failure, unless a check still shows it. */
const TURNS_TO_MOVE_ON = 2;
/** A longer line is a script written for the moment, which nobody will run again. */
const MAX_PLAIN_STEPS = 3;
/** A word such as “test” among a program's arguments makes it no check. */
const RUNS_PROGRAM = /^(?:go|cargo) run /;
const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/folders)(?:\/|$)/;
const MAKES_SCRATCH = /\bmktemp\b|\$\{?TE?MP|=["']?(?:\/private)?\/tmp\//;

export interface OpenFailure {
  action: Action;
  /** It was run again, in a way that did not show the result. */
  wasRetried: boolean;
}

interface Check {
  folder: string;
  scope: Scope;
}

interface Line {
  /** What it is run for: its checks or, without any, all that does work. Neither, if it only looks. */
  checks: (Check & { isPiped: boolean })[];
  errands: string[];
  isScript: boolean;
}

function hasFailed({ outcome, inconclusive }: Action): boolean {
  return outcome === 'failed' && !inconclusive;
}

function isScratch(path: string): boolean {
  return SCRATCH.test(path) && !isWithin(homedir(), path);
}

function lineOf(command: string, from: string): Line {
  const isExperiment = (step: Step): boolean =>
    (step.moves.some((to) => to.includes('$')) && MAKES_SCRATCH.test(command)) ||
    (!SCRATCH.test(from) && [folderOf(step, from), ...step.bare.slice(1, 3)].some(isScratch));
  const steps = stepsOf(command);
  const work = steps.filter(({ bare, isAlternative }) => doesWork(bare) && !isAlternative);
  // `false` and `exit 1` do no work, but neither do they look.
  const doers =
    work.length > 0 ? work : steps.filter(({ bare: [program] }) => program === 'false' || program === 'exit');
  return {
    checks: work
      .filter((step) => isCheck(step.bare) && !isExperiment(step) && !RUNS_PROGRAM.test(step.bare.join(' ')))
      .map((step) => ({
        folder: folderOf(step, from),
        scope: scopeOf(step.bare),
        isPiped: step.then === '|',
      })),
    // The program, and its subcommand or script.
    errands: doers.map((step) =>
      [
        folderOf(step, from),
        step.bare[0],
        step.bare.slice(1).find((word) => /^[\w./][\w./:-]*$/.test(word)),
      ].join('\0'),
    ),
    isScript: command.includes('\n') || steps.length > MAX_PLAIN_STEPS,
  };
}

/** What the session ran after some point. */
class LaterRuns {
  /** Those whose result is known: a later failure says how things stand, just as a pass does. */
  private readonly checks: Check[] = [];
  private readonly unclear: Check[] = [];
  private readonly errands = new Set<string>();
  private readonly turns = new Set<number>();

  supersede(line: Line, { turn, output = '' }: Action): boolean {
    const { checks, errands, isScript } = line;
    const hasMovedOn = this.turns.size - Number(this.turns.has(turn)) >= TURNS_TO_MOVE_ON;
    if (checks.length === 0)
      return (
        errands.length === 0 ||
        hasMovedOn ||
        (isScript && this.turns.size > 0) ||
        errands.some((errand) => this.errands.has(errand))
      );
    const isSettled = ({ folder, scope }: Check): boolean => {
      const later = this.checks.filter((check) => check.folder === folder).map((check) => check.scope);
      return later.some((one) => covers(one, scope)) || rerunsWhatFailed(later, scope, output);
    };
    return (
      checks.every(isSettled) || (hasMovedOn && (this.retried(line) || (isScript && checks.some(isSettled))))
    );
  }

  retried({ checks }: Line): boolean {
    return checks.some(({ folder, scope }) =>
      this.unclear.some((later) => later.folder === folder && covers(later.scope, scope)),
    );
  }

  add({ checks, errands }: Line, action: Action): void {
    const { turn, inconclusive, silent } = action;
    this.turns.add(turn);
    for (const errand of errands) this.errands.add(errand);
    for (const check of checks) {
      // A check that fails says why, and a pipe passes that on.
      const isClear = hasFailed(action) ? checks.length === 1 : !inconclusive || (silent && check.isPiped);
      (isClear ? this.checks : this.unclear).push(check);
    }
  }
}

/** The latest run of each, latest first. */
export function openFailures(actions: Action[], sessionCwd: string | null): OpenFailure[] {
  const finished = actions.filter(
    ({ command, outcome }) => command && (outcome === 'ok' || outcome === 'failed'),
  );
  const first = finished.findIndex(hasFailed);
  const later = new LaterRuns();
  const seen = new Set<string>();
  const open: OpenFailure[] = [];
  for (const action of first < 0 ? [] : finished.slice(first).reverse()) {
    const { command = '', cwd = sessionCwd ?? '.' } = action;
    // The very line that once showed a failure has been run again.
    if (seen.has(`${cwd}\0${command}`)) continue;
    seen.add(`${cwd}\0${command}`);
    const line = lineOf(command, cwd);
    if (hasFailed(action) && !later.supersede(line, action))
      open.push({ action, wasRetried: later.retried(line) });
    later.add(line, action);
  }
  return open;
}
