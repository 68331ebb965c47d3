import { isatty } from 'node:tty';

/** Settles when the person or the system asks a foreground command to end. */
export function endSignal(): Promise<unknown> {
  // Node undoes what `nohup` sets up, so all that is left of it is that no output goes to a terminal.
  const writesToTerminal = [1, 2].some(isatty);
  return new Promise((resolve) => {
    process.once('SIGINT', resolve).once('SIGTERM', resolve);
    if (writesToTerminal) process.once('SIGHUP', resolve);
    else process.on('SIGHUP', () => undefined);
  });
}
