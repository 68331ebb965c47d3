import type { Command } from 'commander';
import type { Status } from '../../api/model/session.ts';
import { inert } from '../../api/wording/words.ts';

export interface SessionLine {
  id: string;
  agent: string;
  status: Status;
  title: string | null;
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals<{ json?: boolean }>().json === true;
}

/** JSON leaves C1 controls as they are, and some terminals obey them. */
export function jsonText(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f]/g,
    (character) => `\\u00${character.charCodeAt(0).toString(16)}`,
  );
}

/** One JSON value with `--json`; otherwise text, in which nothing from a transcript can steer the terminal. */
export function print<Value>(command: Command, value: Value, asText: (value: Value) => string): void {
  const text = wantsJson(command) ? jsonText(value, 2) : inert(asText(value));
  if (text) process.stdout.write(`${text}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`pickle: ${oneLine(message)}\n`);
}

export function oneLine(text: string): string {
  return inert(text).replace(/\s+/g, ' ').trim();
}

export function sessionLine({ id, agent, status, title }: SessionLine): string {
  return `${id}  ${agent.padEnd(11)}  ${status.padEnd(11)}  ${oneLine(title ?? '')}`;
}
