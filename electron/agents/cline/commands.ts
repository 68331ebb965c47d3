// The commands of a `run_commands` call. Cline takes them in several shapes, and passes on the one that it got.
import { asObject, asString } from '../../base/json.ts';

/** Spelled as Cline's result names it, so that a checkpoint finds its action in the transcript. */
function lineOf(item: unknown): string {
  if (typeof item === 'string') return item;
  const { command, cmd, args } = asObject(item);
  const words = [args].flat().filter((word) => typeof word === 'string');
  const quoted = words.map((word) => (/[\s"]/.test(word) ? JSON.stringify(word) : word));
  return [asString(command ?? cmd) ?? '', ...quoted].join(' ');
}

/** In the order of their results, with an empty line for an item that names no command. */
export function commandsIn(input: unknown): string[] {
  return [asObject(input).commands ?? input].flat().map(lineOf);
}
