// One prompt in flight, and all that the agent says and asks until it has answered.
import type {
  RequestPermissionRequest,
  SessionUpdate,
  StopReason,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import { Refusal } from '../../api/language.ts';
import { asObject } from '../../base/json.ts';
import type { RunEvent } from '../runner.ts';
import type { AcpProfile } from './profile.ts';
import { Replies } from './replies.ts';
import { Summaries } from './summaries.ts';
import { actionOf } from './tool-calls.ts';

/** A `command` becomes a `message` once it turns out to call the model. */
export type TurnKind = 'message' | 'command' | 'compaction';

const USUAL_RETRIES = 5;

/** An agent gives these as results, not as errors, and may write nothing of them. */
export function refuseIfCutShort(reason: StopReason | undefined): void {
  if (reason === 'max_tokens')
    throw new Refusal('The turn was cut short: the context is full, or the reply grew too long.');
  if (reason === 'max_turn_requests')
    throw new Refusal('The turn was cut short: the agent took too many steps, or was going in circles.');
  if (reason === 'refusal') throw new Refusal('The turn was cut short: the model refused to go on.');
}

interface Context {
  profile: AcpProfile;
  cwd: string;
  /** The session's. */
  file: string;
  emit: (event: RunEvent) => void;
}

export class Turn {
  readonly replies = new Replies();
  readonly summaries: Summaries;
  /** The reply to a command or a compaction, which is no part of the conversation. */
  said = '';
  cancelled = false;
  /** Ends the wait for a compaction that the agent will not cancel. */
  readonly givenUp = Promise.withResolvers<null>();
  /** Nothing has followed a refusal, so that is what ended the turn. */
  refused = false;
  /** For the model, in a prompt of their own. */
  readonly reasons: { request: string; reason: string }[] = [];
  private readonly calls = new Map<string, ToolCallUpdate>();
  private readonly running = new Set<string>();
  private retries = 0;

  constructor(
    public kind: TurnKind,
    private readonly context: Context,
  ) {
    const { profile, file, emit } = context;
    this.summaries = new Summaries((streamId) => profile.compaction?.summaryOf?.(streamId, file), emit);
  }

  get isInToolCall(): boolean {
    return this.calls.size > 0;
  }

  take(update: SessionUpdate): void {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
      case 'agent_thought_chunk': {
        const kind = update.sessionUpdate === 'agent_message_chunk' ? 'assistant' : 'thinking';
        if (update.content.type === 'text') this.takeText(kind, update.content.text, update.messageId);
        break;
      }
      case 'tool_call':
      case 'tool_call_update':
        this.modelIsAtWork();
        this.takeCall(update);
        break;
      case 'usage_update':
        this.modelIsAtWork();
        break;
      default:
    }
  }

  /** A request may leave out what the call's announcement said. */
  wholeCall({ toolCall }: RequestPermissionRequest): ToolCallUpdate {
    const announced = this.calls.get(toolCall.toolCallId);
    if (!announced) return toolCall;
    // OpenCode's request names neither the file that it would read nor a command's folder.
    const input = { ...asObject(announced.rawInput), ...asObject(toolCall.rawInput) };
    if (input.cwd === this.context.cwd) delete input.cwd;
    // Gemini sends none.
    const rawInput = (announced.rawInput ?? toolCall.rawInput) === undefined ? undefined : input;
    if (toolCall.kind !== 'other') return { ...announced, ...toolCall, rawInput };
    // OpenCode asks about a folder outside the project, not about what the call would do there.
    return { ...toolCall, ...announced, title: toolCall.title, rawInput };
  }

  private modelIsAtWork(): void {
    if (this.kind !== 'command') return;
    this.kind = 'message';
    this.context.emit({ type: 'turn_started' });
  }

  private takeText(kind: 'assistant' | 'thinking', text: string, messageId?: string | null): void {
    const { profile, emit } = this.context;
    const remark = profile.remark?.exec(text);
    if (this.kind !== 'message') this.said += kind === 'assistant' ? text : '';
    else if (remark) {
      const { retry, attempts = USUAL_RETRIES } = remark.groups ?? {};
      this.replies.endRow();
      if (retry)
        emit({ type: 'retrying', notice: { attempt: ++this.retries, maxAttempts: +attempts, cause: retry } });
    } else {
      this.goesOn();
      if (messageId && this.summaries.take(messageId)) this.replies.endRow();
      else emit(this.replies.add(kind, text, messageId));
    }
  }

  private takeCall(update: ToolCallUpdate): void {
    const { emit, cwd } = this.context;
    const callId = update.toolCallId;
    if (!this.calls.has(callId)) {
      this.replies.endRow();
      this.goesOn();
    }
    const call = { ...this.calls.get(callId), ...update };
    this.calls.set(callId, call);
    const action = !this.running.has(callId) && actionOf(call, cwd);
    if (call.status === 'completed' || call.status === 'failed') {
      this.calls.delete(callId);
      if (this.running.delete(callId)) emit({ type: 'tool_ended', callId });
    } else if (action) {
      this.running.add(callId);
      emit({ type: 'tool_starting', call: action });
    }
  }

  private goesOn(): void {
    this.refused = false;
    if (this.retries > 0) this.context.emit({ type: 'retrying', notice: null });
    this.retries = 0;
  }
}
