// Turns Pi's events into those of any run.
import type { RpcExtensionUIRequest } from '@earendil-works/pi-coding-agent';
import { phrase, verbatim } from '../../../api/language.ts';
import type { Question } from '../../../api/model/pickle.ts';
import { folderName, inert } from '../../../api/wording/words.ts';
import { asObject, type JsonObject } from '../../../base/json.ts';
import { textIn } from '../../kit/blocks.ts';
import { clip } from '../../kit/rows.ts';
import type { RunEvent } from '../../runner.ts';
import { replyFacts } from '../read/entries.ts';
import { TRUST_STATUS } from './bridge.ts';
import type { PiEvent } from './process.ts';

/** Extensions pass numbers and errors where text is meant. */
function asText(value: unknown): string {
  return inert(typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value));
}

function fromExtension(request: RpcExtensionUIRequest): RunEvent[] {
  const lines = (key: string, texts: string[] = []): RunEvent[] => [
    { type: 'status_lines', key, lines: texts.map(asText) },
  ];
  const asking = (question: Omit<Question, 'id'>): RunEvent[] => [
    { type: 'question', question: { id: request.id, ...question, title: asText(question.title) } },
  ];
  switch (request.method) {
    case 'select':
      return asking({ kind: 'select', title: request.title, options: request.options.map(String) });
    case 'confirm':
      return asking({ kind: 'confirm', title: request.title, message: asText(request.message) });
    case 'input':
      return asking({ kind: 'input', title: request.title, placeholder: request.placeholder });
    case 'editor':
      return asking({ kind: 'editor', title: request.title, prefill: request.prefill });
    case 'setStatus':
      if (request.statusKey === TRUST_STATUS) return [{ type: 'asks_trust' }];
      return lines(`status:${request.statusKey}`, request.statusText ? [request.statusText] : []);
    case 'setWidget':
      return lines(`widget:${request.widgetKey}`, request.widgetLines);
    case 'notify': {
      const kind = request.notifyType === 'error' ? 'error' : 'system';
      return [{ type: 'notice', kind, phrase: verbatim(asText(request.message)) }];
    }
    case 'set_editor_text':
      return request.text ? [{ type: 'draft_text', text: request.text }] : [];
    default:
      return [];
  }
}

function compactionNotice(error: string): RunEvent {
  const calm = error.includes('Nothing to compact')
    ? phrase('There is nothing to compact yet: the conversation is still short.')
    : error.includes('Already compacted') && phrase('The conversation is already compacted.');
  return { type: 'notice', kind: calm ? 'system' : 'error', phrase: calm || verbatim(error) };
}

export class EventTranslator {
  /** The person's shell command that is running, by its queue item. */
  shell = { id: '', output: '' };
  /** A reply's id is its `timestamp`, which its entry in the file has too. */
  private reply: { at: number; blocks: JsonObject[] } | undefined;

  translate(event: PiEvent): RunEvent[] {
    switch (event.type) {
      case 'agent_start':
        return [{ type: 'turn_started' }];
      case 'agent_settled':
        return [{ type: 'turn_ended', aborted: event.aborted }];
      case 'turn_start':
        return [{ type: 'wrote' }];
      case 'auto_retry_start': {
        const { attempt, maxAttempts, errorMessage: cause } = event;
        return [{ type: 'retrying', notice: { attempt, maxAttempts, cause } }];
      }
      case 'message_start':
        if (event.message.role === 'assistant') this.reply = { at: event.message.timestamp, blocks: [] };
        return [];
      case 'message_update':
        return this.grow(event.assistantMessageEvent);
      case 'message_end': {
        const { message } = event;
        if (message.role !== 'assistant' || !this.reply) return [{ type: 'wrote' }];
        this.reply.blocks = message.content as unknown as JsonObject[];
        return [...this.replySoFar(true, message.errorMessage), { type: 'wrote' }];
      }
      case 'tool_execution_update': {
        const output = clip(textIn(asObject(event.partialResult).content));
        return [{ type: 'tool_output', callId: event.toolCallId, output }];
      }
      case 'tool_execution_end':
        return [{ type: 'tool_ended', callId: event.toolCallId }];
      case 'bash_execution_update':
        this.shell.output = clip(this.shell.output + event.delta);
        return [{ type: 'tool_output', callId: this.shell.id, output: this.shell.output }];
      case 'compaction_start':
        return [{ type: 'compaction_started' }];
      case 'compaction_end': {
        const { result, errorMessage } = event;
        return [
          ...(errorMessage ? [compactionNotice(errorMessage)] : []),
          { type: 'compaction_ended', compacted: Boolean(result), tokensAfter: result?.estimatedTokensAfter },
        ];
      }
      case 'extension_error': {
        const values = { name: folderName(event.extensionPath), cause: event.error };
        return [
          {
            type: 'notice',
            kind: 'error',
            phrase: phrase('The extension {{name}} failed: {{cause}}', values),
          },
        ];
      }
      case 'extension_ui_request':
        return fromExtension(event);
      default:
        return [];
    }
  }

  private grow(update: Extract<PiEvent, { type: 'message_update' }>['assistantMessageEvent']): RunEvent[] {
    const blocks = this.reply?.blocks ?? [];
    if (update.type === 'toolcall_start')
      blocks[update.contentIndex] = { type: 'toolCall', name: update.toolName };
    else if (update.type === 'text_delta' || update.type === 'thinking_delta') {
      const type = update.type === 'text_delta' ? 'text' : 'thinking';
      blocks[update.contentIndex] = {
        type,
        [type]: textIn(blocks[update.contentIndex]?.[type]) + update.delta,
      };
    } else return [];
    return this.replySoFar(false);
  }

  private replySoFar(finished: boolean, error?: string): RunEvent[] {
    if (!this.reply) return [];
    const { at, blocks } = this.reply;
    const { rows } = replyFacts({ content: blocks }, { id: `live-${at}`, at, cwd: null });
    return [{ type: 'reply', id: String(at), rows, finished, error }];
  }
}
