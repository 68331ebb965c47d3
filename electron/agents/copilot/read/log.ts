import type { ActionRow, Image, Transcript } from '../../../api/model/session.ts';
import { asNumber, asObject, asObjects, asString, asTime, type JsonObject } from '../../../base/json.ts';
import type { RecordSink } from '../../kit/files/jsonl-tail.ts';
import { isLimitMessage } from '../../kit/rows.ts';
import { compactionRow, imageOf, type RowPlace, userRow } from '../../kit/blocks.ts';
import { checklistPlan } from '../../kit/markdown-forms.ts';
import { resetTimeIn } from '../../kit/reset-time.ts';
import { Timeline } from '../../kit/timeline.ts';
import { requestOf } from '../../kit/answers.ts';
import { filesWrittenBy } from '../../kit/command-facts.ts';
import { kindsIn } from '../../kit/unknown-kinds.ts';
import { addPrompt } from '../../acp/messages.ts';
import { outputOf, requestRow, resultPatch, wordsIn } from './tools.ts';
import { Meter } from './usage.ts';

const TRUSTED_FOLDER = /^Folder (.+) has been added to trusted folders/;
/** They repeat other events, or hold settings and bookkeeping. */
const isIgnored = kindsIn(`assistant.intent assistant.reasoning assistant.turn_* assistant.usage elicitation.*
  exit_plan_mode.* external_tool.* hook.* model.* skill.invoked subagent.* system.message system.notification
  user_input.* session.*_changed session.*_loaded session.compaction_start session.handoff session.idle
  session.snapshot_rewind session.truncation session.usage_checkpoint session.usage_info session.warning`);

/** The output of a call that left a subagent in the background says only that it began. */
export interface CopilotAction extends ActionRow {
  subagentEnded?: boolean;
}

const SUBAGENT_ENDED: Partial<CopilotAction> = { subagentEnded: true };

/** A Copilot CLI event log. Its subagents write into it too; of their work it keeps usage and edits. */
export class CopilotLog implements RecordSink {
  private readonly timeline = new Timeline();
  /** Null for a call that is not shown. */
  private readonly openCalls = new Map<unknown, string | null>();
  private readonly subagentCalls = new Map<unknown, string>();
  private sessionId: string | undefined;
  private readonly meter = new Meter(this.timeline);
  /** What each open call asks of the person. */
  private readonly requests = new Map<unknown, string>();
  /** Each is written once, ahead of the first event that names it. */
  private readonly images = new Map<unknown, Image[]>();

  constructor(private readonly fileId: string) {}

  add(record: JsonObject): void {
    const { timeline } = this;
    const data = asObject(record.data);
    const place = { id: asString(record.id) ?? `row-${timeline.rows.length}`, at: asTime(record.timestamp) };
    const bySubagent = Boolean(record.agentId ?? data.parentToolCallId);
    timeline.updatedAt = place.at ?? timeline.updatedAt;
    switch (record.type) {
      case 'session.usage_record':
        this.countCall(asObject(data.usage), place, bySubagent);
        break;
      case 'tool.execution_start':
        this.addCall(data.toolCallId, data.toolName, data.arguments, place, bySubagent);
        break;
      case 'tool.execution_complete':
        this.addResult(data, place);
        break;
      case 'assistant.message':
        this.meter.reply(data, place);
        if (!bySubagent) this.addReply(data, place);
        break;
      case 'session.binary_asset':
        this.images.set(data.assetId, imageOf(data.mimeType, data.data));
        break;
      case 'subagent.completed':
      case 'subagent.failed':
        timeline.patch(this.subagentCalls.get(data.toolCallId), SUBAGENT_ENDED);
        break;
      case 'permission.requested':
        if (timeline.ending === 'open') timeline.end('waiting');
        break;
      case 'permission.completed':
        this.stopWaiting();
        break;
      default:
        if (!bySubagent) this.addEvent(record.type, data, place);
    }
  }

  skip(reason: 'damaged' | 'oversized'): void {
    this.timeline.skip(reason);
  }

  transcript(): Transcript | null {
    if (this.sessionId === undefined && !this.timeline.rows.length) return null;
    return this.timeline.transcript({
      nativeId: this.sessionId || this.fileId,
      parentId: null,
      title: null,
    });
  }

  private addEvent(type: unknown, data: JsonObject, place: RowPlace): void {
    const { timeline } = this;
    switch (type) {
      case 'session.start':
        this.sessionId ??= asString(data.sessionId);
        timeline.cwd ??= asString(asObject(data.context).cwd) ?? null;
        timeline.model = asString(data.selectedModel) ?? null;
        break;
      case 'session.info':
        timeline.cwd ??= TRUSTED_FOLDER.exec(asString(data.message) ?? '')?.[1] ?? null;
        break;
      case 'session.model_change':
        timeline.model = asString(data.newModel) ?? timeline.model;
        break;
      case 'user.message':
        this.addPrompt(data, place);
        break;
      case 'tool.user_requested':
        this.addOwnCommand(data, place);
        break;
      case 'session.task_complete':
        timeline.addReply(place, asString(data.summary), true);
        timeline.end('completed');
        break;
      case 'abort':
        // After the last reply, it only ends the wait for a command in the background.
        if (timeline.ending !== 'completed') timeline.end('stopped');
        break;
      case 'session.error':
        this.addError(data, place);
        break;
      case 'session.compaction_complete':
        this.addCompaction(data, place);
        break;
      case 'session.shutdown':
        this.meter.shutdown(data, place);
        break;
      case 'session.resume':
        this.meter.resumed();
        break;
      default:
        if (!isIgnored(type)) timeline.unknown.add(type);
    }
  }

  private countCall(usage: JsonObject, place: RowPlace, bySubagent: boolean): void {
    // A fork replays its parent's records, which name the session that made the call.
    const source = asObject(usage.accounting).sourceSessionId ?? this.sessionId;
    const replayed = !bySubagent && this.sessionId !== undefined && source !== this.sessionId;
    this.meter.call(usage, place, bySubagent, replayed);
  }

  private addOwnCommand({ toolCallId, arguments: input }: JsonObject, place: RowPlace): void {
    const row = requestRow('bash', input, { ...place, cwd: this.timeline.cwd });
    if (!row.command) return;
    this.timeline.add({ ...row, byPerson: 'shared' });
    this.openCalls.set(toolCallId, row.id);
  }

  private addPrompt(data: JsonObject, place: RowPlace): void {
    const text = asString(data.content) ?? '';
    const images = asObjects(data.attachments).flatMap(
      (file) => this.images.get(file.assetId) ?? imageOf(file.mimeType, file.data),
    );
    const typed =
      (data.source ?? 'user') === 'user' && !data.isAutopilotContinuation && userRow(place, text, images);
    if (typed) addPrompt(this.timeline, typed);
    else this.timeline.addText('system', place.id, place.at, text);
    if (typed && data.delivery !== 'steering') this.timeline.interruptRunning();
    this.timeline.end('open');
  }

  private addReply(data: JsonObject, { id, at }: RowPlace): void {
    const { timeline } = this;
    const requests = asObjects(data.toolRequests);
    timeline.addText('thinking', `${id}.thinking`, at, asString(data.reasoningText));
    timeline.addReply({ id, at }, asString(data.content), data.phase === 'final_answer');
    timeline.model = asString(data.model) ?? timeline.model;
    timeline.end(requests.length || data.phase === 'commentary' ? 'open' : 'completed');
    requests.forEach((request, index) => {
      this.openCalls.delete(request.toolCallId);
      this.addCall(request.toolCallId, request.name, request.arguments, { id: `${id}.${index}`, at }, false);
    });
  }

  private addCall(
    callId: unknown,
    name: unknown,
    input: unknown,
    place: RowPlace,
    bySubagent: boolean,
  ): void {
    if (this.openCalls.has(callId)) return;
    const { timeline } = this;
    const row = requestRow(name, input, { ...place, cwd: timeline.cwd });
    const shown = bySubagent
      ? row.action === 'edit' || filesWrittenBy(row).length > 0
      : name !== 'report_intent';
    this.openCalls.set(callId, shown ? row.id : null);
    const { question, message, summary } = asObject(input);
    this.requests.set(callId, (name === 'ask_user' && asString(question ?? message)) || requestOf(row));
    if (name === 'exit_plan_mode') timeline.addPlan(place, asString(summary));
    if (shown) timeline.add(row);
    if (bySubagent) return;
    if (name === 'task') this.subagentCalls.set(callId, row.id);
    if (name === 'update_todo') timeline.plan = checklistPlan(asString(asObject(input).todos) ?? '');
    timeline.end(name === 'ask_user' || name === 'exit_plan_mode' ? 'waiting' : 'open');
  }

  private addResult(data: JsonObject, place: RowPlace): void {
    const { timeline } = this;
    const call = timeline.action(this.openCalls.get(data.toolCallId) ?? undefined);
    const verdict = outputOf(data).startsWith('Plan approved') ? 'approved' : 'rejected';
    const to =
      call?.tool === 'exit_plan_mode'
        ? timeline.judgePlan(call, verdict)
        : this.requests.get(data.toolCallId);
    timeline.addAnswers(place, [{ text: wordsIn(data, call?.tool), to }]);
    this.openCalls.delete(data.toolCallId);
    this.requests.delete(data.toolCallId);
    if (!call) return;
    this.timeline.patch(call.id, resultPatch(data, call, this.timeline.cwd));
    this.stopWaiting();
  }

  private stopWaiting(): void {
    if (this.timeline.ending === 'waiting') this.timeline.end('open');
  }

  private addError({ errorType, statusCode, message }: JsonObject, { id, at }: RowPlace): void {
    const text = asString(message) ?? '';
    const limited = isLimitMessage(
      text,
      errorType === 'rate_limit' || errorType === 'quota' || statusCode === 429,
    );
    this.timeline.addText('error', id, at, text);
    this.timeline.end(limited ? 'limited' : 'failed', resetTimeIn(text, at));
  }

  private addCompaction(data: JsonObject, place: RowPlace): void {
    if (data.success === false) return;
    const [tokensBefore, tokensAfter] = [data.preCompactionTokens, data.postCompactionTokens].map(asNumber);
    const summary = asString(data.summaryContent);
    this.timeline.add(compactionRow(place, { tokensBefore, tokensAfter, summary }));
  }
}
