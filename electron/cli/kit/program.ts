import { Command, CommanderError } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { causeOf } from '../../api/language.ts';
import { warn } from './output.ts';
import { asksOnlyForVersion, helpDisplacedWork, refuseFlagsAsValues } from './strict-flags.ts';

const EXIT_FAILURE = 1;
const EXIT_USAGE = 2;

/** Runs `pickle` with these groups of commands. */
export async function runProgram(
  groups: ((program: Command) => void)[],
  choose: () => Promise<string[] | null> = () => Promise.resolve(process.argv.slice(2)),
): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') process.exit(0);
    warn(causeOf(error));
    process.exit(EXIT_FAILURE);
  });

  const program = new Command('pickle')
    .description('Drive coding agents, and search and hand off their sessions.')
    .option('-V, --version', 'print the version')
    // Otherwise `-V` would be ours anywhere on the line, even in `send ID "-Very slow"`.
    .enablePositionalOptions()
    .exitOverride();
  for (const addCommands of groups) addCommands(program);
  for (const command of [program, ...program.commands]) command.option('--json', 'print one JSON value');
  program.hook('preAction', (_program, command) => {
    if (program.getOptionValue('version')) program.error('error: --version takes no command');
    refuseFlagsAsValues(command, program.args);
  });

  try {
    const args = await choose();
    if (!args) return;
    if (asksOnlyForVersion(args)) process.stdout.write(`${manifest.version}\n`);
    else await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 && !helpDisplacedWork(program) ? 0 : EXIT_USAGE;
    } else {
      warn(causeOf(error));
      process.exitCode = EXIT_FAILURE;
    }
  }
}

/** For a command that leaves nothing running. One more turn of the event loop would go to collecting its garbage. */
export function exitIfWritten(): void {
  const { stdout, stderr } = process;
  if (!stdout.errored && stdout.writableLength + stderr.writableLength === 0) process.exit();
}
