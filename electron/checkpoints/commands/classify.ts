// Which commands deserve a checkpoint, and what a command's success says about others.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { realFolder } from '../../base/paths.ts';
import { doesWork, isCheck, isTest, SHELL_STATE, unwrapped } from '../../base/commands/programs.ts';
import { MAX_PARSED_CHARS, type Step, stepsOf } from '../../base/commands/shell-steps.ts';
import { simpleCommands } from '../../base/commands/shell-syntax.ts';

/** A check before one of these ran on other files than those that are there now. */
const SWAPS_FILES = /^git (stash (pop|apply)|(checkout|switch)(?! -[bBcC] ))\b/;

export interface CommandTraits {
  /** The least mode that records it. */
  mode: 'smart' | 'all';
  /** Names its text, whatever redaction later hides. */
  fingerprint: string;
  /** Its parts that do work, each with its folder, as hashes. */
  steps: string[];
  /** The steps that must have succeeded if the whole did. */
  proves: string[];
}

/** FNV-1a. It only has to tell a few commands apart, and loading `node:crypto` would add a tenth to a hook. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text.trim())) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16);
}

function folderOf({ moves }: Step, cwd: string): string {
  return moves.length
    ? realFolder(resolve(cwd, ...moves.map((move) => move.replace(/^~(?=$|\/)/, homedir))))
    : cwd;
}

export function traitsOf(command: string, cwd: string): CommandTraits {
  const work = stepsOf(command).filter(({ bare }) => doesWork(bare));
  const checks = work.filter(({ bare }) => isCheck(bare));
  // A line with a masked check succeeds only when the output says so, and of several it does not say which.
  const masked = checks.filter(({ isVouchedFor }) => !isVouchedFor);
  const isShown = (step: Step): boolean =>
    masked.length === 1 &&
    masked[0] === step &&
    !step.isAlternative &&
    (checks.length === 1 || isTest(step.bare));
  const lastSwap = work.findLastIndex(({ bare }) => SWAPS_FILES.test(bare.join(' ')));
  const isProven = (step: Step, at: number): boolean =>
    (step.isVouchedFor || isShown(step)) && (at >= lastSwap || !checks.includes(step));
  const nameOf = (step: Step): string => digest([folderOf(step, cwd), ...step.words].join('\0'));
  return {
    mode: work.length > 1 || checks.length > 0 ? 'smart' : 'all',
    fingerprint: digest(command),
    steps: work.map(nameOf),
    proves: command.length > MAX_PARSED_CHARS ? [] : work.filter(isProven).map(nameOf),
  };
}

/** No mode records a line that only moves the shell, nor `pickle run`, which records itself. */
export function isRecordable(command: string): boolean {
  const commands = simpleCommands(command.slice(0, MAX_PARSED_CHARS)).map(({ words }) => unwrapped(words));
  if (commands.some(([program, verb]) => program === 'pickle' && verb === 'run')) return false;
  return commands.some(([program = '']) => program && !SHELL_STATE.test(program));
}
