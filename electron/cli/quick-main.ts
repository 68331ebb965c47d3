// `pickle list` and `pickle search` from one CommonJS file, which loads in a fraction of the time of many chunks.
import { runProgram } from './kit/program.ts';
import { addSessionCommands } from './sessions/commands.ts';

// Spares the milliseconds in which Node would take its heap apart.
process.once('beforeExit', () => process.exit());

void runProgram([addSessionCommands]);
