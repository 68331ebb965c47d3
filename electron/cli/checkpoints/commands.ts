import { resolve } from 'node:path';
import { Argument, type Command, Option } from 'commander';
import {
  COMMAND_MODES,
  type CommandMode,
  LINK_TARGETS,
  type LinkTarget,
} from '../../api/model/checkpoints.ts';
import { positiveInteger } from '../kit/arguments.ts';
import { wantsJson } from '../kit/output.ts';

interface InitOptions {
  project?: string;
  mode?: CommandMode;
  mcp?: boolean;
  dryRun?: true;
  remove?: true;
}

const actions = (): Promise<typeof import('./actions.ts')> => import('./actions.ts');

export function addCheckpointCommands(program: Command): void {
  program.commandsGroup('Checkpoints (no host needed):');

  program
    .command('init')
    .description('Install hooks and the MCP server into an agent')
    .addArgument(new Argument('<agent>').choices(LINK_TARGETS))
    .addOption(new Option('--project <dir>', 'for this folder only').conflicts('global'))
    .option('--global', 'for every project (the default)')
    .addOption(
      new Option('--mode <mode>', 'which commands to record (smart at first)').choices(COMMAND_MODES),
    )
    .option('--mcp', 'with the MCP server (as at first)')
    .option('--no-mcp', 'without it, as the editor extension needs')
    .option('--dry-run', 'show the change without making it')
    .option('--remove', 'take our entries out again')
    .action(async (agent: LinkTarget, { project, ...options }: InitOptions, command: Command) => {
      const folder = project === undefined ? null : resolve(project);
      (await actions()).init(command, { ...options, agent, project: folder });
    });

  // bin.ts runs it; it is here for help and for wrong usage.
  program
    .command('hook <agent> [event]')
    .description('What installed hooks call; the payload comes on stdin');

  program
    .command('run <command...>')
    .usage('[options] -- <command...>')
    .passThroughOptions()
    .description('Run a command under a checkpoint')
    .action(async (argv: string[], _options: object, command: Command) => {
      // Copied first: loading the store sets a variable that the command must not inherit.
      const env = { ...process.env };
      await (await import('./run.ts')).run(argv, env, wantsJson(command));
    });

  program
    .command('doctor')
    .description('Check the store and each link, and show when each hook last fired')
    .option(
      '--desktop',
      'instead, try the key hook, a notification, the microphone, a screenshot and a terminal',
    )
    .action(async ({ desktop }: { desktop?: true }, command: Command) =>
      desktop
        ? (await import('../host/desktop-doctor.ts')).desktopDoctor(command)
        : (await actions()).doctor(command),
    );

  program
    .command('pause')
    .description('Switch hooks and recovery off, deleting nothing')
    .action(async (_options: object, command: Command) => (await actions()).pause(command, true));

  program
    .command('unpause')
    .description('Switch hooks and recovery on again')
    .action(async (_options: object, command: Command) => (await actions()).pause(command, false));

  program
    .command('clean')
    .description('Prune old snapshots of sessions and of files')
    .requiredOption('--keep <n>', 'how many to keep of each session', (text) =>
      text === '0' ? 0 : positiveInteger(text),
    )
    .action(async ({ keep }: { keep: number }, command: Command) => (await actions()).clean(command, keep));
}
