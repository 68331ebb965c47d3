// Claude Code files much under the role `user`. This tells what each such text really is.
import { stripVTControlCharacters } from 'node:util';
import type { Image } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { imagesIn, tagged, textsIn, withoutLeading } from '../../kit/blocks.ts';
import { itemIdOf } from '../message-ids.ts';

export type Input =
  | { kind: 'typed'; text: string; images: Image[] }
  /** A command of Claude Code's own, with words of the person's. It may start no turn. */
  | { kind: 'command'; text: string }
  /** A plan that was accepted with a cleared context, and what the person added. */
  | { kind: 'plan'; text: string; feedback?: string }
  /** Starts a turn, but the person did not write it. */
  | { kind: 'automatic'; text: string }
  | { kind: 'taskEnded'; text: string; callId?: string; status?: string; result?: string }
  /** A command that never reached the model, its output, or a notice. */
  | { kind: 'local'; text: string }
  | { kind: 'shell'; command: string }
  | { kind: 'shellOutput'; output: string }
  | { kind: 'summary'; text: string }
  | { kind: 'interruption' }
  | { kind: 'hidden' };

const CONTEXT_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'user-prompt-submit-hook'];
const INTERRUPTION = /^\[Request interrupted by user[^\]]*\]$/;
const OPENING_TAG = /^<([a-z-]+)[ >]/;
/** Their arguments are a name or a setting, and say nothing about the work. */
const SETTING_COMMAND =
  /^\/?(add-dir|advisor|agents|cd|color|config|copy|effort|export|fast|ide|login|mcp|model|output-style|permissions|plugins?|remote-control|rename|resume|sandbox|tag|theme|tui|voice) /;
const NOTICE =
  /^(Operation stopped by hook|\w+ operation blocked by hook:|Unknown (skill|slash command): \S+$)/;
const NUDGE =
  /^((Stop|SubagentStop) hook feedback:|[^\n]{1,80} while you were working[^\n]{0,80}Please continue from where you left off\.?$)/;
const CONTINUATION = 'This session is being continued from a previous conversation';
const PLAN_START = /^Implement the following plan:\n\n/;
const PLAN_END =
  /\n\n(If you need specific details from before exiting plan mode|If this plan can be broken down into multiple)/;
const PLAN_FEEDBACK = '\n\nUser feedback on this plan: ';
const SUMMARY_START = /^Summary:\n/m;
const SUMMARY_END = /\n\n(If you need specific details from before|Please continue the conversation from)/;

function summaryOf(text: string): string {
  const start = SUMMARY_START.exec(text);
  return (start ? text.slice(start.index + start[0].length) : text).split(SUMMARY_END, 1).join().trim();
}

function commandLine(text: string): string {
  return `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`.trim();
}

function localCommand(line: string): Input {
  return { kind: line.includes(' ') && !SETTING_COMMAND.test(line) ? 'command' : 'local', text: line };
}

function acceptedPlan(text: string, recorded: unknown): Input {
  const [body = '', feedback] = text.replace(PLAN_START, '').split(PLAN_FEEDBACK);
  return { kind: 'plan', text: asString(recorded) ?? body.split(PLAN_END, 1).join(), feedback };
}

/** What versions that do not mark a prompt's source wrote in the person's name. */
function unmarked(text: string): Input | undefined {
  if (PLAN_START.test(text)) return acceptedPlan(text, undefined);
  if (text.startsWith(CONTINUATION)) return { kind: 'summary', text: summaryOf(text) };
  if (NOTICE.test(text)) return { kind: 'local', text };
  return NUDGE.test(text) ? { kind: 'automatic', text } : undefined;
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
      return localCommand(commandLine(text));
    case 'user-memory-input':
      return { kind: 'command', text: tagged(text, 'user-memory-input') ?? '' };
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
    case 'cross-session-message':
    case 'agent-notification':
    case 'bash-notification':
    case 'scheduled-task':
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

  if (typeof record.planContent === 'string') return acceptedPlan(text, record.planContent);

  const origin = asString(asObject(record.origin).kind);
  if (origin !== 'human' && text.startsWith('<task-notification>')) {
    const [callId, status, result] = ['tool-use-id', 'status', 'result'].map((tag) => tagged(text, tag));
    return { kind: 'taskEnded', text: tagged(text, 'summary') ?? '', callId, status, result };
  }
  if (record.promptSource === 'system' || (origin ?? 'human') !== 'human') return { kind: 'automatic', text };
  const images = imagesIn(content);
  const isMarked =
    record.promptSource === 'typed' || itemIdOf(asString(record.source_uuid ?? record.uuid) ?? '');
  const special = markedUp(text) ?? (isMarked ? undefined : unmarked(text));
  return special ?? (text || images.length ? { kind: 'typed', text, images } : { kind: 'hidden' });
}
