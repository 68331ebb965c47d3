import { appFile } from '../../native/app-files.ts';
import { commandLine } from '../../native/os/shell-words.ts';

/** The built `pickle` command, as a shell would be given it. */
export const pickleLine = (...args: string[]) =>
  commandLine([process.execPath, appFile('dist', 'pickle.cjs'), ...args]);
