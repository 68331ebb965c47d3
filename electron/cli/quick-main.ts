// `pickle list` and `pickle search`, without the time that it takes to define every other command.
import { runProgram } from './kit/program.ts';
import { addSessionCommands } from './sessions/commands.ts';

void runProgram([addSessionCommands]);
