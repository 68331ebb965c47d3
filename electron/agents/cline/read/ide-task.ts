// A task of the Cline extension, from the messages that its panel shows.
import { basename, dirname, join } from 'node:path';
import { isOpen, type Outcome, type Transcript } from '../../../api/model/session.ts';
import { asObject, asObjects, asString, asTime, type JsonObject, parseObject } from '../../../base/json.ts';
import { clip, isLimitMessage } from '../../kit/rows.ts';
import type { SessionReader } from '../../agent.ts';
import { requestOf } from '../../kit/answers.ts';
import type { RowPlace } from '../../kit/blocks.ts';
import { Conversation, dataUrlImages } from '../../kit/conversation.ts';
import { checklistPlan } from '../../kit/markdown-forms.ts';
import { keepingRows } from '../../kit/same-rows.ts';
import { kindsIn } from '../../kit/unknown-kinds.ts';
import { tokenCount } from '../../kit/usage-ledger.ts';
import { WholeJson } from '../../kit/files/whole-file.ts';
import { callOf, type IdeCall, outcomeIn } from './ide-tools.ts';

const WORKING_FOLDER = /^# Current Working Directory \((.+)\) Files/m;
/** The panel's own state, and what other messages repeat. */
const isIgnored = kindsIn(`api_req_finished api_req_retried auto_approval_max_req_reached browser_action
  browser_action_result checkpoint_created conditional_rules_applied error_retry generate_explanation hook* info
  load_mcp_documentation mcp_notification mcp_server_request_started new_task report_bug resume_completed_task
  shell_integration_warning* subagent user_feedback_diff`);

const kindOf = (message: JsonObject): string =>
  asString(message.type === 'ask' ? message.ask : message.say) ?? '';
const payloadOf = (message: JsonObject): JsonObject => parseObject(asString(message.text) ?? '') ?? {};

class Task {
  readonly timeline = new Conversation();
  private calls: IdeCall[] = [];
  private output = '';

  constructor(private readonly cwd: string | null) {}

  add(message: JsonObject, index: number): void {
    const { timeline } = this;
    const at = asTime(message.ts);
    const place = { id: `${at ?? 0}-${index}`, at };
    const [kind, text] = [kindOf(message), asString(message.text) ?? ''];
    const asks = message.type === 'ask' && !message.partial;
    timeline.model = asString(asObject(message.modelInfo).modelId) ?? timeline.model;

    // Older versions show the task as a plain text.
    switch (index === 0 && kind === 'text' ? 'task' : kind) {
      case 'task':
      case 'user_feedback':
        this.prompt(place, text, message.images);
        break;
      case 'text':
        timeline.say('assistant', place, text);
        break;
      case 'reasoning':
        timeline.say('thinking', place, text);
        break;
      case 'api_req_started':
        this.request(payloadOf(message), place);
        break;
      case 'deleted_api_reqs':
      case 'subagent_usage':
        this.count(payloadOf(message), at, true);
        break;
      case 'tool':
      case 'command':
      case 'use_mcp_server':
      case 'use_subagents':
      case 'browser_action_launch':
        this.call(kind, message, place, asks);
        break;
      case 'command_output':
      case 'mcp_server_response':
        this.addOutput(text);
        break;
      case 'diff_error':
      case 'clineignore_error':
      case 'command_permission_denied':
        this.closeLast('failed');
        break;
      case 'task_progress':
        timeline.plan = checklistPlan(text);
        break;
      case 'followup':
      case 'plan_mode_respond':
      case 'act_mode_respond':
        this.respond(kind, message, place);
        break;
      case 'completion_result':
        timeline.addReply(place, text.replace(/HAS_CHANGES$/, ''), !message.partial);
        if (message.partial) break;
        timeline.closeCalls('ok');
        timeline.ending = 'completed';
        break;
      case 'condense':
        timeline.compacted(place, text);
        break;
      case 'error':
        timeline.say('error', place, text);
        break;
      case 'api_req_failed':
      case 'mistake_limit_reached':
        this.fail(place, text);
        break;
      case 'resume_task':
        timeline.closeCalls('interrupted');
        if (isOpen(timeline.ending)) timeline.ending = 'stopped';
        break;
      default:
        if (!isIgnored(kind)) timeline.unknown.add(message.type, kind);
    }
  }

  /** Words typed while a question or a call waits are the reply to it. */
  private prompt(place: RowPlace, text: string, images?: unknown): void {
    const { timeline } = this;
    const asked = timeline.ending === 'waiting' ? timeline.lastRow : undefined;
    timeline.prompt(place, text, dataUrlImages(images));
    const { lastRow } = timeline;
    const answers = asked?.kind === 'action' ? requestOf(asked) : asked?.kind === 'assistant' && asked.text;
    if (answers && lastRow?.kind === 'user') timeline.replace({ ...lastRow, answers });
  }

  private request(info: JsonObject, { id, at }: RowPlace): void {
    const request = asString(info.request) ?? '';
    for (const call of this.calls)
      this.timeline.updateCall(call.row.id, { outcome: outcomeIn(request, call) });
    this.calls = [];
    this.count(info, at, false);
    this.timeline.touch(at);
    this.timeline.ending = info.cancelReason === 'user_cancelled' ? 'stopped' : 'open';
    if (info.cancelReason === 'streaming_failed')
      this.fail({ id, at }, asString(info.streamingFailedMessage) ?? '');
  }

  private count(info: JsonObject, at: number | null, aside: boolean): void {
    const usage = {
      input: tokenCount(info.tokensIn),
      output: tokenCount(info.tokensOut),
      cacheRead: tokenCount(info.cacheReads),
      cacheWrite: tokenCount(info.cacheWrites),
    };
    this.timeline.count(usage, { at, cost: info.cost, aside });
  }

  private call(kind: string, message: JsonObject, place: RowPlace, asks: boolean): void {
    const { tool, content } = payloadOf(message);
    if (tool === 'summarizeTask') {
      this.timeline.compacted(place, asString(content));
      return;
    }
    const call = callOf(kind, asString(message.text) ?? '', place, this.cwd);
    this.timeline.add(call.row);
    this.timeline.ending = asks ? 'waiting' : 'open';
    this.calls.push(call);
    this.output = '';
  }

  private addOutput(text: string): void {
    const last = this.calls.at(-1);
    if (!last || !text) return;
    this.output = clip(this.output ? `${this.output}\n${text}` : text);
    this.timeline.updateCall(last.row.id, { output: this.output });
    this.timeline.ending = 'open';
  }

  private closeLast(outcome: Outcome): void {
    const last = this.calls.pop();
    if (last) this.timeline.updateCall(last.row.id, { outcome });
  }

  private respond(kind: string, message: JsonObject, place: RowPlace): void {
    const { question, response, selected } = payloadOf(message);
    this.timeline.say('assistant', place, asString(question) ?? asString(response) ?? asString(message.text));
    if (message.partial || kind === 'act_mode_respond') return;
    this.timeline.ending = kind === 'followup' ? 'waiting' : 'completed';
    // An option that the person picked is saved here, and not as feedback.
    this.prompt({ ...place, id: `${place.id}.choice` }, asString(selected) ?? '');
  }

  private fail(place: RowPlace, text: string): void {
    const { message, status } = parseObject(text) ?? {};
    const cause = asString(message) ?? text;
    this.timeline.fail(place, cause, isLimitMessage(cause, status === 429));
  }
}

function statedFolder(messages: unknown[]): string | undefined {
  const request = asObjects(messages).find((message) => kindOf(message) === 'api_req_started');
  return WORKING_FOLDER.exec(asString(payloadOf(request ?? {}).request) ?? '')?.[1];
}

export function openIdeTask(file: string): SessionReader {
  const nativeId = basename(dirname(file));
  const log = new WholeJson(file);
  const history = new WholeJson(join(file, '..', '..', '..', 'state', 'taskHistory.json'));
  const listedFolder = async (): Promise<string | undefined> =>
    asString(asObjects(await history.readIfAny()).find(({ id }) => id === nativeId)?.cwdOnTaskInitialization);

  return keepingRows(async (): Promise<Transcript | null> => {
    const messages = await log.read();
    if (!Array.isArray(messages)) return null;
    const cwd = statedFolder(messages) ?? (await listedFolder()) ?? null;
    const task = new Task(cwd);
    task.timeline.each(messages, (message, index) => task.add(message, index));
    return task.timeline.transcript({ nativeId, parentId: null, cwd, title: null });
  });
}
