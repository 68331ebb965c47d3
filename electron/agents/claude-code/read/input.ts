// Claude Code files much under the role `user`. This tells what each such text really is.
import { stripVTControlCharacters } from 'node:util';
import type { Image } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { imagesIn, tagged, textsIn, withoutLeading } from '../../kit/blocks.ts';

export type Input =
  | { kind: 'typed'; text: string; images: Image[] }
  /** Starts a turn, but the person did not write it. */
  | { kind: 'automatic'; text: string }
  | { kind: 'taskEnded'; text: string; callId?: string; status?: string; result?: string }
  /** A command that never reached the model, or its output. */
  | { kind: 'local'; text: string }
  | { kind: 'shell'; command: string }
  | { kind: 'shellOutput'; output: string }
  | { kind: 'summary'; text: string }
  | { kind: 'interruption' }
  | { kind: 'hidden' };

const CONTEXT_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'user-prompt-submit-hook'];
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;
const OPENING_TAG = /^<([a-z-]+)[ >]/;
const SUMMARY_START = /^Summary:\n/m;
const SUMMARY_END = /\n\n(If you need specific details from before|Please continue the conversation from)/;

function summaryOf(text: string): string {
  const start = SUMMARY_START.exec(text);
  return (start ? text.slice(start.index + start[0].length) : text).split(SUMMARY_END, 1).join().trim();
}

function commandLine(text: string): string {
  return `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`.trim();
}

function streams(text: string, prefix: string): string {
  const both = [tagged(text, `${prefix}-stdout`), tagged(text, `${prefix}-stderr`)];
  return stripVTControlCharacters(both.filter(Boolean).join('\n'));
}

/** Claude Code's own markup spans the whole text; a prompt that merely quotes it goes on after it. */
function markedUp(text: string): Input | undefined {
  switch (text.trimEnd().endsWith('>') && OPENING_TAG.exec(text)?.[1]) {
    // A skill or custom command, which goes to the model, has its tags in this order.
    case 'command-message':
      return { kind: 'typed', text: commandLine(text), images: [] };
    case 'command-name':
      return { kind: 'local', text: commandLine(text) };
    case 'local-command-stdout':
    case 'local-command-stderr':
      return { kind: 'local', text: streams(text, 'local-command') };
    case 'local-command-caveat':
      return { kind: 'hidden' };
    case 'bash-input':
      return { kind: 'shell', command: tagged(text, 'bash-input') ?? '' };
    case 'bash-stdout':
    case 'bash-stderr':
      return { kind: 'shellOutput', output: streams(text, 'bash') };
    case 'teammate-message':
      return { kind: 'automatic', text };
    default:
      return undefined;
  }
}

/** `record` is a `user` row, or the attachment that holds a prompt typed while the agent worked. */
export function classify(record: JsonObject, content: unknown): Input {
  if (record.isCompactSummary) return { kind: 'summary', text: summaryOf(textsIn(content).join('\n')) };
  if (record.isMeta) return { kind: 'hidden' };
  const text = textsIn(content)
    .map((block) => withoutLeading(block, CONTEXT_TAGS))
    .filter(Boolean)
    .join('\n');
  if (INTERRUPTION.test(text)) return { kind: 'interruption' };

  const origin = asString(asObject(record.origin).kind);
  if (origin !== 'human' && text.startsWith('<task-notification>')) {
    const [callId, status, result] = ['tool-use-id', 'status', 'result'].map((tag) => tagged(text, tag));
    return { kind: 'taskEnded', text: tagged(text, 'summary') ?? '', callId, status, result };
  }
  if (record.promptSource === 'system' || (origin ?? 'human') !== 'human') return { kind: 'automatic', text };
  const images = imagesIn(content);
  return markedUp(text) ?? (text || images.length ? { kind: 'typed', text, images } : { kind: 'hidden' });
}
