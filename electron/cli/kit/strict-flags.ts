// Where commander would act on, or take as a value, an argument that was meant otherwise.
import type { Command } from 'commander';

const FLAG = /^--?[a-z]/i;
const HELP = ['-h', '--help'];

/** A usage error for `-o --stdout`, which would write to a file named `--stdout`. */
export function refuseFlagsAsValues(command: Command, args: readonly string[]): void {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  own.forEach((name, at) => {
    const option = command.options.find(({ long, short }) => name === long || name === short);
    const value = own[at + 1] ?? '';
    if (option?.required && FLAG.test(value))
      command.error(`error: ${name} needs a value. If ${value} is it, write ${option.long}=${value}`);
  });
}

/** Whether help was printed in place of work that was asked for, as in `send ID -h`. */
export function helpDisplacedWork(program: Command): boolean {
  const command = program.commands.find((one) =>
    [one.name(), ...one.aliases()].includes(program.args[0] ?? ''),
  );
  return command?.args.some((word) => !HELP.includes(word)) ?? false;
}

export function asksOnlyForVersion(args: readonly string[]): boolean {
  return ['-V', '--version'].includes(args.filter((word) => word !== '--json').join(' '));
}
