import { addExploreCommand } from './host/explore-command.ts';
import { addHandoffCommands } from './handoff/commands.ts';
import { addCheckpointCommands } from './checkpoints/commands.ts';
import { addTaskCommands } from './tasks/commands.ts';
import { addHostCommands } from './host/commands.ts';
import { addPickleCommands } from './pickles/commands.ts';
import { addChangeCommands } from './changes/commands.ts';
import { addSessionCommands } from './sessions/commands.ts';
import { runProgram } from './kit/program.ts';

async function chooseArguments(): Promise<string[] | null> {
  if (process.argv.length > 2) return process.argv.slice(2);
  if (!process.stdin.isTTY || !process.stdout.isTTY) return ['--help'];
  return (await import('./host/dashboard.ts')).chooseCommand();
}

void runProgram(
  [
    addHostCommands,
    addExploreCommand,
    addPickleCommands,
    addChangeCommands,
    addSessionCommands,
    addHandoffCommands,
    addCheckpointCommands,
    addTaskCommands,
  ],
  chooseArguments,
);
