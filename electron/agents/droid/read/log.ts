import type { Ending, Transcript } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { isLimitMessage } from '../../kit/rows.ts';
import {
  compactionRow,
  imagesIn,
  type RowPlace,
  textIn,
  textsIn,
  userRow,
  withoutLeading,
} from '../../kit/blocks.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { Timeline } from '../../kit/timeline.ts';
import { callRow } from '../../kit/tool-calls.ts';
import { questionAnswers, resultPatch, specVerdict, todoSteps, TOOLS } from './tools.ts';

const ATTACHED_FILE = /^Contents of .+ \(lines \d/;
const STOP_NOTICE = /^Request (cancelled|interrupted) by user\.?$/;

function endingOf(reason: string): Ending {
  if (reason === 'completed' || reason === 'spec_handoff') return 'completed';
  if (/rate_limit|usage|quota/.test(reason)) return 'limited';
  // What the provider rejects, nobody stopped.
  if (reason.startsWith('model_')) return 'failed';
  return /cancel|interrupt|abort|reject/.test(reason) ? 'stopped' : 'failed';
}

/** A Droid session, read in file order: hook records branch off the chain of parents. */
export class DroidLog implements RecordSink {
  private readonly timeline = new Timeline();
  private readonly rowIdsByCall = new Map<unknown, string>();
  private header: JsonObject | undefined;

  constructor(private readonly fileName: string) {}

  add(record: JsonObject): void {
    const { timeline } = this;
    const place = { id: asString(record.id) ?? `row-${timeline.rows.length}`, at: asTime(record.timestamp) };
    timeline.updatedAt = place.at ?? timeline.updatedAt;
    switch (record.type) {
      case 'session_start':
        this.header ??= record;
        timeline.cwd ??= asString(record.cwd) ?? null;
        break;
      case 'message':
        this.addMessage(asObject(record.message), place);
        break;
      case 'todo_state':
        timeline.plan = todoSteps(record.todos);
        break;
      case 'compaction_state':
        timeline.add(compactionRow(place, { summary: asString(record.summaryText) }));
        break;
      case 'agent_turn_outcome': {
        const ending = endingOf(asString(record.reason) ?? '');
        if (ending !== 'failed' || timeline.ending !== 'limited')
          timeline.end(ending, timeline.limitResetsAt);
        break;
      }
      case 'session_end':
        break;
      default:
        timeline.unknown.add(record.type);
    }
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.timeline.skip(reason);
  }

  transcript(): Transcript | null {
    if (!this.header && !this.timeline.rows.length) return null;
    const { id, title, sessionTitle, isSessionTitleManuallySet } = this.header ?? {};
    // Until the session is named, `title` repeats the first prompt.
    const name = asString(sessionTitle ?? (isSessionTitleManuallySet ? title : null));
    return this.timeline.transcript({
      nativeId: asString(id) || this.fileName,
      parentId: this.parentId,
      title: name && name !== 'New Session' ? name : null,
    });
  }

  private get parentId(): string | null {
    return asString(this.header?.callingSessionId) ?? null;
  }

  private addMessage(message: JsonObject, place: RowPlace): void {
    if (message.visibility === 'llm_only') return;
    if (message.visibility === 'user_only') this.addNotice(textIn(message.content), place);
    else if (message.role === 'assistant') this.addReply(message, place);
    else {
      this.addResults(message.content, place.at);
      if (message.role === 'user') this.addPrompt(message.content, place);
    }
  }

  private addResults(content: unknown, at: number | null): void {
    const results = asObjects(content).filter((block) => block.type === 'tool_result');
    for (const block of results) {
      const call = this.timeline.action(this.rowIdsByCall.get(block.tool_use_id));
      if (call) this.timeline.patch(call.id, resultPatch(block, call));
      if (call) this.addAnswers(call.tool, textIn(block.content), { id: call.id, at });
      if (this.timeline.ending === 'waiting') this.timeline.end('open');
    }
  }

  private addAnswers(tool: string, output: string, place: RowPlace): void {
    const { timeline } = this;
    if (tool === 'AskUser') timeline.addAnswers(place, questionAnswers(output));
    if (tool !== 'ExitSpecMode') return;
    const { approved, comment } = specVerdict(output);
    timeline.addAnswers(place, [
      { text: comment, to: timeline.judgePlan(place, approved ? 'approved' : 'rejected') },
    ]);
  }

  private addPrompt(content: unknown, place: RowPlace): void {
    const { timeline } = this;
    const blocks = textsIn(content);
    // Older versions name the folder only in the context that they send.
    timeline.cwd ??= /^% pwd\n(.+)$/m.exec(blocks.join('\n'))?.[1] ?? null;
    const text = blocks
      .map((block) => withoutLeading(block, ['system-reminder', 'system-notification']))
      .filter((block, index) => block && !(index > 0 && ATTACHED_FILE.test(block)))
      .join('\n');
    if (STOP_NOTICE.test(text)) {
      timeline.end('stopped');
      return;
    }
    const row = userRow(place, text, imagesIn(content));
    if (!row) return;
    timeline.interruptRunning();
    if (this.parentId) timeline.addText('system', place.id, place.at, text);
    else timeline.add(row);
    timeline.end('open');
  }

  private addNotice(text: string, { id, at }: RowPlace): void {
    const isError = /^[^\n]{0,40}\berror\b/i.test(text);
    this.timeline.addText(isError ? 'error' : 'system', id, at, text);
    if (isError) this.timeline.end(isLimitMessage(text) ? 'limited' : 'failed', resetTimeIn(text, at));
    else if (STOP_NOTICE.test(text)) this.timeline.end('stopped');
  }

  private addReply(message: JsonObject, { id, at }: RowPlace): void {
    const { timeline } = this;
    let ending: Ending = 'completed';
    timeline.addText('assistant', id, at, asString(message.content));
    for (const [index, block] of asObjects(message.content).entries()) {
      const rowId = index ? `${id}.${index}` : id;
      if (block.type === 'tool_use') {
        if (block.name === 'ExitSpecMode')
          timeline.addPlan({ id: rowId, at }, asString(asObject(block.input).plan));
        timeline.add(callRow(TOOLS, block.name, block.input, { id: rowId, at, cwd: timeline.cwd }));
        this.rowIdsByCall.set(block.id, rowId);
        if (block.name === 'TodoWrite') timeline.plan = todoSteps(block.input);
        ending = block.name === 'AskUser' || block.name === 'ExitSpecMode' ? 'waiting' : 'open';
      } else {
        const kind = block.type === 'thinking' ? 'thinking' : 'assistant';
        timeline.addText(kind, rowId, at, asString(block.thinking ?? block.text));
      }
    }
    timeline.model = asString(message.modelId) ?? timeline.model;
    timeline.end(ending);
  }
}
