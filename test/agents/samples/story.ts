// Two short conversations, which each sample writes down in its agent's format.
import type { Files } from '../../support/agent-home.ts';

export const CWD = '/work/cellar';
export const AT = '2026-03-02T10:00:00.000Z';
export const EDIT = { path: 'src/brine.js', before: 'salt = 2', after: 'salt = 5' };
export const COMMAND = 'node src/brine.js';
export const FAILURE = 'Error: the jar is open';
export const SUMMARY = 'The salt was raised.';
export const LIMIT = '429 Too Many Requests';

export type Step =
  { kind: 'prompt' | 'reply'; text: string } | { kind: 'edit' | 'failingCommand' | 'compaction' | 'limit' };

export const TASK: Step[] = [
  { kind: 'prompt', text: 'Raise the salt, and label the jar “salé” 漬物' },
  { kind: 'edit' },
  { kind: 'failingCommand' },
  { kind: 'reply', text: 'The salt is raised, but the check fails.' },
  { kind: 'compaction' },
  { kind: 'prompt', text: 'Leave the check.\nWhat is left?' },
  { kind: 'reply', text: 'Only the lid.' },
];
export const LIMITED: Step[] = [
  { kind: 'prompt', text: 'Count the jars' },
  { kind: 'reply', text: 'There are nine.' },
  { kind: 'prompt', text: 'And the lids?' },
  { kind: 'limit' },
];

export interface Sample {
  format: 'log' | 'document' | 'text' | 'database';
  /** What this format has no record for. */
  lacks?: Step['kind'][];
  /** A home folder with this one session. The first file is the session's own. */
  write(id: string, steps: Step[]): Files;
}

type Writers<Record> = { [Kind in Step['kind']]?: (text: string) => Record[] };

export function recordsOf<Record = object>(steps: Step[], writers: Writers<Record>): Record[] {
  return steps.flatMap((step) => writers[step.kind]?.('text' in step ? step.text : '') ?? []);
}

export const textBlock = (text: string) => ({ type: 'text', text });
