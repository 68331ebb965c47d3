import { asNumber, asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { isLimitMessage } from '../../kit/rows.ts';
import { type RowPlace, tagged, textIn, userRow, withoutLeading } from '../../kit/blocks.ts';
import { dataUrlImages } from '../../kit/conversation.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { Timeline } from '../../kit/timeline.ts';
import { Actions } from './actions.ts';
import { commandReport, editReport } from './calls.ts';
import { Meter } from './usage.ts';

const CONTEXT_TAGS = ['environment_context', 'user_instructions'];
const IDE_REQUEST =
  /^# (Context from my IDE setup|Files mentioned by the user):[^]*?\n## My request for Codex:\n/;
const SUMMARY_PREAMBLE = /^Another language model started to solve this problem.*\n/;

/**
 * Turns Codex's events and the model's items into rows. Where there are events, the words come from them,
 * since the items also hold what Codex added in the person's name.
 */
export class Dialogue {
  readonly timeline = new Timeline();
  readonly meter = new Meter(this.timeline.ledger);
  title: string | null = null;
  isSubagent = false;
  /** Whether the model has said anything yet. */
  responded = false;
  private readonly actions = new Actions(this.timeline);
  private marksTurns = false;
  private madeIds = 0;

  constructor(private readonly segmentId: string) {}

  /** The first layout has no events. */
  addBareItem(item: JsonObject): void {
    const text = textIn(item.content);
    if (item.type === 'reasoning') this.addThinking(textIn(item.summary), item.id, null);
    else if (item.type !== 'message') this.addModelItem(item, null);
    else if (item.role === 'assistant') this.addReply(text, item, null);
    if (item.role !== 'user') return;
    const context = tagged(text, 'environment_context') ?? '';
    this.timeline.cwd ??=
      tagged(context, 'cwd') ?? /^Current working directory: (.+)$/m.exec(context)?.[1] ?? null;
    this.addPrompt(
      text,
      asObjects(item.content).map((part) => part.image_url),
      item.id,
      null,
    );
  }

  addModelItem(item: JsonObject, at: number | null): void {
    const call = (name: unknown, input: unknown): void => {
      this.actions.call(item.call_id, name, input, this.place(item.id, at));
      this.responded = true;
      this.timeline.end(name === 'request_user_input' ? 'waiting' : 'open');
    };
    switch (item.type) {
      case 'function_call':
        call(item.name, parseObject(asString(item.arguments) ?? '') ?? item.arguments);
        break;
      case 'custom_tool_call':
        call(item.name, item.input);
        break;
      case 'local_shell_call':
        call('local_shell', item.action);
        break;
      case 'web_search_call':
        call('web_search', item.action);
        this.actions.output(item.call_id, '');
        break;
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'local_shell_call_output':
        if (this.timeline.ending === 'waiting') this.timeline.end('open');
        this.actions.output(item.call_id, item.output);
        break;
      case 'agent_message': {
        // From another agent. OpenAI's own models send the task as a Fernet token; others leave it plain.
        const parts = asObjects(item.content).map(
          (part) => asString(part.text ?? part.encrypted_content) ?? '',
        );
        const text = parts.filter((part) => !part.startsWith('gAAAA')).join('');
        const { id } = this.place(item.id, at);
        this.timeline.addText('system', id, at, text.replace(/^Message Type: [^]*?\nPayload:\n/, ''));
        break;
      }
    }
  }

  addEvent(event: JsonObject, at: number | null): void {
    const { timeline } = this;
    switch (event.type) {
      case 'item_completed':
        this.addItem(asObject(event.item), at);
        break;
      case 'task_started':
      case 'turn_started':
        this.marksTurns = true;
        timeline.interruptRunning();
        timeline.end('open');
        break;
      case 'task_complete':
      case 'turn_complete':
        this.completeTurn(event, at);
        break;
      case 'turn_aborted':
        timeline.end('stopped');
        break;
      case 'error':
        this.fail(event, at);
        break;
      case 'user_message':
        this.addPrompt(asString(event.message) ?? '', event.images, null, at);
        break;
      case 'agent_message':
        this.addReply(asString(event.message), event, at);
        break;
      case 'agent_reasoning':
        this.addThinking(asString(event.text), null, at);
        break;
      case 'exec_command_end':
        this.addItem({ ...event, type: 'CommandExecution', id: event.call_id }, at);
        break;
      case 'patch_apply_end':
        this.addItem({ ...event, type: 'FileChange', id: event.call_id }, at);
        break;
      case 'thread_rolled_back':
        this.rollBack(asNumber(event.num_turns) ?? 0);
        break;
      case 'thread_name_updated':
        this.title = asString(event.thread_name) ?? null;
    }
  }

  addCompaction({ message }: JsonObject, at: number | null): void {
    const summary = asString(message)?.replace(SUMMARY_PREAMBLE, '') || null;
    this.timeline.add({
      kind: 'compaction',
      ...this.place(null, at),
      tokensBefore: null,
      tokensAfter: null,
      summary,
    });
  }

  private place(id: unknown, at: number | null): RowPlace {
    return { id: asString(id) || `${this.segmentId}.${this.madeIds++}`, at };
  }

  private addItem(item: JsonObject, at: number | null): void {
    switch (item.type) {
      case 'UserMessage':
        this.addPrompt(
          textIn(item.content),
          asObjects(item.content).map((part) => part.image_url),
          item.id,
          at,
        );
        break;
      case 'AgentMessage':
        this.addReply(textIn(item.content), item, at);
        break;
      case 'Plan':
        this.addReply(asString(item.text), item, at);
        break;
      case 'Reasoning': {
        const parts: unknown[] = Array.isArray(item.summary_text) ? item.summary_text : [];
        this.addThinking(parts.flatMap((part) => asString(part) ?? []).join('\n\n'), item.id, at);
        break;
      }
      case 'CommandExecution':
        this.actions.report(item.id, 'exec_command', commandReport(item), this.place(item.id, at));
        break;
      case 'FileChange':
        this.actions.report(
          item.id,
          'apply_patch',
          editReport(item, this.timeline.cwd),
          this.place(item.id, at),
        );
        break;
    }
  }

  private addPrompt(sent: string, imageUrls: unknown, id: unknown, at: number | null): void {
    const text = withoutLeading(sent, CONTEXT_TAGS).replace(IDE_REQUEST, '');
    const place = this.place(id, at);
    const row = userRow(place, text, dataUrlImages(imageUrls));
    if (!row) return;
    if (!this.marksTurns) this.timeline.interruptRunning();
    if (this.isSubagent) this.timeline.addText('system', place.id, at, text);
    else this.timeline.add(row);
    this.timeline.end('open');
  }

  /** Before turns were marked, a reply with no call after it is the only sign of the end. */
  private addReply(text: string | undefined, { id, phase }: JsonObject, at: number | null): void {
    this.timeline.addText('assistant', this.place(id, at).id, at, text);
    this.responded = true;
    if (!this.marksTurns) this.timeline.end(phase === 'commentary' ? 'open' : 'completed');
  }

  private addThinking(text: string | undefined, id: unknown, at: number | null): void {
    this.timeline.addText('thinking', this.place(id, at).id, at, text);
  }

  private completeTurn({ error, last_agent_message }: JsonObject, at: number | null): void {
    const { timeline, meter } = this;
    if (error) {
      this.fail(asObject(error), at);
      return;
    }
    if (timeline.ending === 'failed' || timeline.ending === 'limited') return;
    // Older versions do not save the error, only the used-up window and a turn without an answer.
    const refused =
      !last_agent_message &&
      meter.exhaustedUntil !== undefined &&
      timeline.rows.at(-1)?.kind !== 'compaction';
    timeline.end(refused ? 'limited' : 'completed', meter.exhaustedUntil);
  }

  private fail({ message, codex_error_info }: JsonObject, at: number | null): void {
    const text = asString(message) ?? '';
    const limited = isLimitMessage(`${JSON.stringify(codex_error_info ?? null)} ${text}`);
    this.timeline.addText('error', this.place(null, at).id, at, text);
    this.timeline.end(limited ? 'limited' : 'failed', this.meter.exhaustedUntil ?? resetTimeIn(text, at));
  }

  private rollBack(turns: number): void {
    const { timeline } = this;
    if (turns < 1) return;
    const prompts = timeline.rows.flatMap((row, index) => (row.kind === 'user' ? index : []));
    timeline.truncate(prompts.at(-turns) ?? 0);
    timeline.end(timeline.rows.length ? 'completed' : 'empty');
  }
}
