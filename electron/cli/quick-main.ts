// `pickle list` and `pickle search`, without the time that it takes to define every other command.
import { runProgram } from './kit/program.ts';
import { addLookupCommands } from './sessions/lookup-commands.ts';

void runProgram([addLookupCommands]);
