// Turns what happens inside Codex's turns into the events of any run.
import { verbatim } from '../../../api/language.ts';
import { inert } from '../../../api/wording/words.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import { clip } from '../../kit/rows.ts';
import type { RunEvent } from '../../runner.ts';
import { commandKey } from '../marks.ts';
import { actionOf } from './items.ts';
import type { Message } from './server.ts';

const WROTE: RunEvent = { type: 'wrote' };

function notice(kind: 'system' | 'error', text: string | undefined): RunEvent[] {
  return text ? [{ type: 'notice', kind, phrase: verbatim(inert(text)) }] : [];
}

/** `id` is the one that its row will have in the file. */
function reply(id: string, kind: 'assistant' | 'thinking', text: string, finished: boolean): RunEvent {
  const rows = text.trim() ? [{ kind, id: `live-${id}`, at: Date.now(), text }] : [];
  // One without words is never written.
  return { type: 'reply', id, rows, finished: finished && rows.length > 0 };
}

export class EventTranslator {
  /** The queue item of the person's shell command. */
  shellId = '';
  private readonly texts = new Map<string, string>();
  /** By item: a command can go on after its turn. */
  private readonly commands = new Map<unknown, { callId: string; output: string }>();
  private compaction: { compacted: boolean } | undefined;
  private isRetrying = false;
  private contextTokens: number | undefined;

  constructor(private readonly cwd: string) {}

  /** With `onlyCompacts`, the compaction is over only with its turn, which is open in the file until then. */
  translate({ method, params }: Message, onlyCompacts: boolean): RunEvent[] {
    const itemId = asString(params.itemId) ?? '';
    const delta = asString(params.delta) ?? '';
    switch (method) {
      case 'item/started':
        return [...this.recovered(), ...this.started(asObject(params.item))];
      case 'item/completed':
        return [...this.completed(asObject(params.item), onlyCompacts), WROTE];
      case 'item/agentMessage/delta':
        return this.grow(itemId, 'assistant', delta);
      case 'item/plan/delta':
        return this.grow(`${itemId}.plan`, 'assistant', delta);
      case 'item/reasoning/summaryPartAdded':
        return this.texts.has(itemId) ? this.grow(itemId, 'thinking', '\n\n') : [];
      case 'item/reasoning/summaryTextDelta':
        return this.grow(itemId, 'thinking', delta);
      case 'item/commandExecution/outputDelta': {
        const command = this.commands.get(itemId);
        if (command) command.output = clip(command.output + delta);
        return command ? [{ type: 'tool_output', ...command }] : [];
      }
      case 'thread/tokenUsage/updated':
        this.contextTokens = asNumber(asObject(asObject(params.tokenUsage).last).totalTokens);
        // The summary is in the file as a reply until the compaction is.
        return this.compaction ? [] : [WROTE];
      case 'turn/plan/updated':
        return [WROTE];
      case 'turn/completed':
        this.texts.clear();
        this.isRetrying = false;
        return this.compactionEnded();
      case 'error':
        return params.willRetry ? this.retrying(asObject(params.error)) : [];
      case 'warning':
      case 'guardianWarning':
        return notice('system', asString(params.message));
      case 'hook/completed': {
        // Nothing else tells why a message never arrived.
        const { eventName, status, entries } = asObject(params.run);
        const refused = eventName === 'userPromptSubmit' && (status === 'blocked' || status === 'stopped');
        return refused ? asObjects(entries).flatMap(({ text }) => notice('error', asString(text))) : [];
      }
      default:
        return [];
    }
  }

  toolEvents({ method, params }: Message): RunEvent[] {
    const call = actionOf(asObject(params.item), this.cwd);
    if (call && method === 'item/started') return [{ type: 'tool_starting', call }];
    return call && method === 'item/completed' ? [{ type: 'tool_ended', callId: call.id }] : [];
  }

  private started(item: JsonObject): RunEvent[] {
    if (item.type === 'contextCompaction') {
      this.compaction = { compacted: false };
      return [{ type: 'compaction_started' }];
    }
    if (item.source === 'userShell') {
      this.commands.set(item.id, { callId: this.shellId, output: '' });
      return [];
    }
    const call = actionOf(item, this.cwd);
    if (!call) return [];
    // Codex cannot be made to wait, and a quick command is over before it is announced.
    const events: RunEvent[] = [{ type: 'tool_starting', call }, WROTE];
    if (call.command === undefined) return events;
    const command = { callId: commandKey(call.command), output: '' };
    this.commands.set(item.id, command);
    return [...events, { type: 'tool_output', ...command }];
  }

  private completed({ type, id, text }: JsonObject, onlyCompacts: boolean): RunEvent[] {
    const itemId = asString(id) ?? '';
    this.commands.delete(itemId);
    this.texts.delete(itemId);
    if (type === 'contextCompaction') {
      this.compaction &&= { compacted: true };
      return onlyCompacts ? [] : this.compactionEnded();
    }
    if (type === 'agentMessage') return [reply(itemId, 'assistant', asString(text) ?? '', true)];
    const isTool = type === 'commandExecution' || type === 'fileChange' || type === 'mcpToolCall';
    return isTool ? [{ type: 'tool_ended', callId: itemId }] : [];
  }

  private grow(id: string, kind: 'assistant' | 'thinking', delta: string): RunEvent[] {
    const text = (this.texts.get(id) ?? '') + delta;
    this.texts.set(id, text);
    return [reply(id, kind, text, false)];
  }

  private compactionEnded(): RunEvent[] {
    if (!this.compaction) return [];
    const { compacted } = this.compaction;
    this.compaction = undefined;
    return [{ type: 'compaction_ended', compacted, tokensAfter: compacted ? this.contextTokens : undefined }];
  }

  /** The next attempt begins its reply afresh. */
  private retrying({ message, additionalDetails }: JsonObject): RunEvent[] {
    const abandoned = [...this.texts.keys()].map((id) => reply(id, 'assistant', '', false));
    this.texts.clear();
    if (this.compaction) return abandoned;
    this.isRetrying = true;
    const [, attempt = 1, maxAttempts = attempt] = /(\d+)\/(\d+)/.exec(asString(message) ?? '') ?? [];
    const cause = asString(additionalDetails ?? message) ?? '';
    return [
      ...abandoned,
      { type: 'retrying', notice: { attempt: Number(attempt), maxAttempts: Number(maxAttempts), cause } },
    ];
  }

  /** Takes the notice of a retry down again. */
  private recovered(): RunEvent[] {
    const events: RunEvent[] = this.isRetrying ? [{ type: 'retrying', notice: null }] : [];
    this.isRetrying = false;
    return events;
  }
}
