import { type Ending, isFailure } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject, parseObject } from '../../../base/json.ts';
import { isLimitMessage } from '../../kit/rows.ts';
import { compactionRow, type RowPlace, tagged, textIn } from '../../kit/blocks.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { Timeline } from '../../kit/timeline.ts';
import { REFUSAL_PREFIX } from '../marks.ts';
import { Actions } from './actions.ts';
import { commandReport, editReport } from './calls.ts';
import { isOurMessage } from './driving.ts';
import { isIgnoredEvent, isIgnoredModelItem, isIgnoredTurnItem } from './ignored.ts';
import { Person } from './person.ts';
import { Replies } from './replies.ts';
import { Meter } from './usage.ts';

const SUMMARY_PREAMBLE = /^Another language model started to solve this problem.*\n/;

interface TurnStart {
  rowCount: number;
  ending: Ending;
  limitResetsAt: number | null;
}

/**
 * Turns Codex's events and the model's items into rows. Where there are events, the words come from them,
 * since the items also hold what Codex added in the person's name.
 */
export class Dialogue {
  readonly timeline = new Timeline();
  readonly meter = new Meter(this.timeline);
  readonly person = new Person(this.timeline);
  readonly actions = new Actions(this.timeline);
  title: string | null = null;
  /** Whether the model has said anything yet. */
  responded = false;
  private readonly replies = new Replies(this.timeline);
  private marksTurns = false;
  private beforeTurn: TurnStart = { rowCount: 0, ending: 'empty', limitResetsAt: null };
  private madeIds = 0;

  constructor(private readonly segmentId: string) {}

  /** The first layout has no events. */
  addBareItem(item: JsonObject): void {
    const text = textIn(item.content);
    if (item.type === 'reasoning') this.addThinking(textIn(item.summary), item.id, null);
    else if (item.record_type !== 'state') this.addModelItem(item, null);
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
        this.actions.output(item.call_id, '', at);
        break;
      case 'function_call_output':
      case 'custom_tool_call_output':
      case 'local_shell_call_output':
        if (this.timeline.ending === 'waiting') this.timeline.end('open');
        this.actions.output(item.call_id, item.output, at);
        break;
      case 'message':
        this.addMessage(item, at);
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
      default:
        if (!isIgnoredModelItem(item.type)) this.timeline.unknown.add('response_item', item.type);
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
        this.beforeTurn = {
          rowCount: timeline.rows.length,
          ending: timeline.ending,
          limitResetsAt: timeline.limitResetsAt,
        };
        this.replies.turnStarted();
        timeline.interruptRunning();
        timeline.end('open');
        break;
      case 'task_complete':
      case 'turn_complete':
        this.person.reviewing = false;
        this.completeTurn(event, at);
        break;
      case 'turn_aborted':
        this.person.reviewing = false;
        timeline.end('stopped');
        break;
      case 'error':
        this.fail(event, at);
        break;
      case 'user_message': {
        // The receipt of a message of ours names its row.
        const isOurs = isOurMessage(event);
        this.addPrompt(asString(event.message) ?? '', event.images, isOurs && event.client_id, at, isOurs);
        break;
      }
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
        this.person.rollBack(asNumber(event.num_turns) ?? 0);
        break;
      case 'thread_name_updated':
        this.title = asString(event.thread_name) ?? null;
        break;
      case 'thread_goal_updated':
        this.person.setGoal(this.place(null, at), event);
        break;
      case 'entered_review_mode':
        this.addItem({ ...event, type: 'EnteredReviewMode' }, at);
        break;
      case 'exited_review_mode':
        this.addItem({ type: 'ExitedReviewMode' }, at);
        break;
      default:
        if (!isIgnoredEvent(event.type)) timeline.unknown.add('event_msg', event.type);
    }
  }

  addCompaction({ message, replacement_history }: JsonObject, at: number | null): void {
    const summary = asString(message)?.replace(SUMMARY_PREAMBLE, '') || null;
    if (summary && this.replies.takeBack(summary) && this.marksTurns) this.timeline.end('open');
    const keptPrompts = this.person.keptIn(replacement_history);
    this.timeline.add(compactionRow(this.place(null, at), { summary, keptPrompts }));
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
          isOurMessage(item),
        );
        break;
      case 'AgentMessage':
        this.addReply(textIn(item.content), item, at);
        break;
      case 'Plan':
        this.timeline.addPlan(this.place(item.id, at), asString(item.text));
        this.replied(undefined);
        break;
      case 'EnteredReviewMode':
        this.person.review(this.place(item.id, at), item);
        this.timeline.end('open');
        break;
      case 'ExitedReviewMode':
        this.person.reviewing = false;
        break;
      case 'Reasoning': {
        const parts: unknown[] = Array.isArray(item.summary_text) ? item.summary_text : [];
        this.addThinking(parts.flatMap((part) => asString(part) ?? []).join('\n\n'), item.id, at);
        break;
      }
      case 'CommandExecution':
        this.actions.report(
          item.id,
          'exec_command',
          commandReport(item, this.timeline.cwd, this.timeline.ending === 'stopped'),
          this.place(item.id, at),
        );
        this.commandEnded();
        break;
      case 'FileChange':
        this.actions.report(
          item.id,
          'apply_patch',
          editReport(item, this.timeline.cwd),
          this.place(item.id, at),
        );
        break;
      default:
        if (!isIgnoredTurnItem(item.type)) this.timeline.unknown.add('item_completed', item.type);
    }
  }

  private addMessage({ id, role, content, phase }: JsonObject, at: number | null): void {
    const text = textIn(content);
    if (role === 'user' && text.startsWith('<user_shell_command>')) {
      this.person.shell(this.place(id, at), text);
      this.commandEnded();
    }
    if (role === 'user' && text.startsWith(REFUSAL_PREFIX))
      this.person.refusal(this.place(id, at), text.slice(REFUSAL_PREFIX.length));
    if (role === 'assistant' && this.replies.item(() => this.place(id, at), text, phase === 'final_answer'))
      this.replied(phase);
  }

  private addPrompt(
    sent: string,
    imageUrls: unknown,
    id: unknown,
    at: number | null,
    isOurs: boolean = false,
  ): void {
    if (!this.person.prompt(this.place(id, at), sent, imageUrls, isOurs)) return;
    if (!this.marksTurns) {
      this.timeline.interruptRunning();
      this.replies.turnStarted();
    }
    this.timeline.end('open');
  }

  private addReply(text: string | undefined, { id, phase }: JsonObject, at: number | null): void {
    this.replies.event(this.place(id, at), text ?? '', phase === 'final_answer');
    this.replied(phase);
  }

  /** The turn's end is written only after its Stop hooks, and before turns were marked not at all. */
  private replied(phase: unknown): void {
    this.responded = true;
    if (!this.marksTurns) this.timeline.end(phase === 'commentary' ? 'open' : 'completed');
    // A command may go on in the background, so its row stays as it is.
    else if (phase) this.timeline.ending = phase === 'final_answer' ? 'completed' : 'open';
  }

  /** A `!` command that is a turn of its own is written before its end. It must not look cut short, or hide a failure. */
  private commandEnded(): void {
    const { timeline } = this;
    const row = timeline.rows.at(-1);
    const { rowCount, ending, limitResetsAt } = this.beforeTurn;
    const isAlone = timeline.rows.length === rowCount + 1;
    if (timeline.ending === 'open' && isAlone && row?.kind === 'action' && row.byPerson)
      timeline.end(isFailure(ending) ? ending : 'completed', limitResetsAt);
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
    if (isFailure(timeline.ending)) return;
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
}
