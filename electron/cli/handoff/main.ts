// `pickle handoff`, without the time that it takes to load the host and every other command.
import { exitIfWritten, runProgram } from '../kit/program.ts';
import { addHandoffCommands } from './commands.ts';

void runProgram([addHandoffCommands]).then(exitIfWritten);
