// The commands of a shell line: where each runs, and what the line's exit status says about it.
import { unwrapped } from './programs.ts';
import { type SimpleCommand, simpleCommands } from './shell-syntax.ts';

export const MAX_PARSED_CHARS = 20_000;
const MAX_NESTING = 3;
const PIPEFAIL = / ([-+])\w*o pipefail/;
const ERREXIT = / ([-+])(\w*e|o errexit)/;

export interface Step extends SimpleCommand {
  /** Its program and arguments, without launchers such as `npx` and `timeout`. */
  bare: string[];
  /** The arguments of each `cd` that leads from the line's folder to its own. */
  moves: string[];
  /** It follows `||`, so it may never have run. */
  isAlternative: boolean;
  /** If it fails, so does the line. */
  endsLine: boolean;
  /** It succeeded if the line did. */
  isVouchedFor: boolean;
}

/** The line that `sh -c '…'` or `out=$(…)` runs. */
function innerLine(words: string[]): string | undefined {
  const [program = '', ...rest] = unwrapped(words);
  if (!program) return /^\w+=\$\((.*)\)$/s.exec(words.at(-1) ?? '')?.[1];
  const flag = /^(ba|z|da)?sh$/.test(program) ? rest.findIndex((word) => /^-\w*c$/.test(word)) : -1;
  return flag < 0 ? undefined : rest[flag + 1];
}

function flattened(line: string, nesting = 0): SimpleCommand[] {
  const commands = simpleCommands(line);
  // Most lines hold no other.
  if (!/sh\b|\$\(/.test(line)) return commands;
  return commands.flatMap((outer, place) => {
    const text = nesting < MAX_NESTING && innerLine(outer.words);
    const inner = text ? flattened(text, nesting + 1) : [];
    if (inner.length === 0) return outer;
    return inner.map(({ words, outputs, inputs, then, subshells }, index) => ({
      words,
      outputs: index === 0 ? [...outer.outputs, ...outputs] : outputs,
      inputs: [...outer.inputs, ...inputs],
      then: index === inner.length - 1 ? outer.then : then,
      subshells: [...outer.subshells, -1 - place, ...subshells],
    }));
  });
}

/** The folder that a shell is in, and then those that `popd` goes back to. */
type Folders = string[][];

function moved([here = [], ...below]: Folders, [program, ...rest]: string[]): Folders {
  const there = [...here, rest.find((word) => !/^-./.test(word)) ?? '~'];
  if (program === 'popd') return below.length ? below : [here];
  if (program === 'pushd') return [there, here, ...below];
  return [program === 'cd' ? there : here, ...below];
}

function movesOf(commands: SimpleCommand[]): string[][] {
  const shells = new Map<string, Folders>();
  const foldersIn = (subshells: number[]): Folders =>
    shells.get(subshells.join()) ?? (subshells.length ? foldersIn(subshells.slice(0, -1)) : [[]]);
  const before = new Map<string, Folders>();
  return commands.map(({ words, subshells }) => {
    const [folders, shell, bare] = [foldersIn(subshells), subshells.join(), unwrapped(words)];
    const back = bare.join(' ') === 'cd -' ? before.get(shell) : undefined;
    if (bare[0] === 'cd') before.set(shell, folders);
    shells.set(shell, back ?? moved(folders, bare));
    return folders[0] ?? [];
  });
}

function isInside(inner: SimpleCommand | undefined, { subshells }: SimpleCommand): boolean {
  return subshells.every((shell, depth) => inner?.subshells[depth] === shell);
}

/** For a command's place, the `set` that has the option on between it and the next. */
function setterOf(commands: SimpleCommand[], option: RegExp): (index: number) => SimpleCommand | undefined {
  const sets = commands.flatMap((command, at) => {
    const sign = command.words[0] === 'set' && option.exec(command.words.join(' '))?.[1];
    return sign ? { command, at, isOn: sign === '-' } : [];
  });
  return (index) => {
    const last = sets.findLast(({ command, at }) => at < index && isInside(commands[index + 1], command));
    return last?.isOn ? last.command : undefined;
  };
}

export function stepsOf(line: string): Step[] {
  const commands = flattened(line.slice(0, MAX_PARSED_CHARS));
  const moves = /cd|pushd/.test(line) ? movesOf(commands) : [];
  const [pipefail, errexit] = [setterOf(commands, PIPEFAIL), setterOf(commands, ERREXIT)];

  // Backwards: whether a failure here ends the line depends on what would run after it.
  const steps: Step[] = [];
  let pipeEnds = false;
  let chainEnds = false;
  // In a subshell, `set -e` ends only that.
  const exits = (set: SimpleCommand | undefined): boolean =>
    !!set && (set.subshells.length === 0 || !!steps.find((later) => isInside(later, set))?.endsLine);
  for (const [index, command] of [...commands.entries()].reverse()) {
    const { words, then } = command;
    const next = commands[index + 1]?.words.join(' ');
    const passesStatusOn = /^exit( \$\?)?$/.test(next ?? 'exit');
    if (then === ';') [pipeEnds, chainEnds] = [passesStatusOn || exits(errexit(index)), passesStatusOn];
    else if (then === '&&') pipeEnds = chainEnds;
    else if (then !== '|')
      pipeEnds = chainEnds = then === '||' && /^(exit( [^0].*)?|false)$/.test(next ?? '');
    const endsLine =
      pipeEnds && (then !== '|' || !!pipefail(index)) && !/^(!|if|elif|while|until)$/.test(words[0] ?? '');
    let first = index;
    while (commands[first - 1]?.then === '|') first--;
    const isAlternative = commands[first - 1]?.then === '||';
    const isVouchedFor = endsLine && !isAlternative;
    steps.push({
      ...command,
      bare: unwrapped(words),
      moves: moves[index] ?? [],
      isAlternative,
      endsLine,
      isVouchedFor,
    });
  }
  return steps.reverse();
}
