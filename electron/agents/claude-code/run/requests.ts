// What Claude Code asks of us: to be told when a tool may run, and what the person allows.
import { phrase } from '../../../api/language.ts';
import type { Answer } from '../../../api/model/pickle.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { callRow } from '../../kit/tool-calls.ts';
import type { RunRequest } from '../../runner.ts';
import { type Inquiry, inquiryOf } from '../questions.ts';
import { TOOLS } from '../read/tools.ts';
import type { ClaudeProcess } from './process.ts';
import { NOTE_HOOKS, StandingNote } from './standing-note.ts';

const TOOL_HOOK = [{ hookCallbackIds: ['tool'] }];
const NOTE_HOOK = [{ hookCallbackIds: NOTE_HOOKS }];

/** For `initialize`. They last as long as the process, and no answer of ours to one holds a decision. */
export const HOOKS = {
  ...{ PreToolUse: TOOL_HOOK, PostToolUse: TOOL_HOOK, PostToolUseFailure: TOOL_HOOK },
  ...{ SessionStart: NOTE_HOOK, UserPromptSubmit: NOTE_HOOK },
};

interface Asking {
  requestId: string;
  callId: string;
  inquiry: Inquiry;
  answers: Answer[];
}

export class Requests {
  readonly note: StandingNote;
  /** By the id of the question that is showing. */
  private readonly asking = new Map<string, Asking>();
  private readonly calls = new Set<string>();

  constructor(
    private readonly process: ClaudeProcess,
    private readonly run: RunRequest,
  ) {
    const hasSummary = run.session?.transcript?.rows.some(({ kind }) => kind === 'compaction') ?? false;
    this.note = new StandingNote(run.standingNote, hasSummary);
  }

  take(requestId: string, request: JsonObject): void {
    const [hookId, input] = [asString(request.callback_id) ?? '', asObject(request.input)];
    if (NOTE_HOOKS.includes(hookId)) this.process.respond(requestId, this.note.answer(hookId, input));
    else if (request.subtype === 'hook_callback') this.holdTool(requestId, input);
    else if (request.subtype === 'can_use_tool') this.ask(requestId, request);
    else if (request.subtype === 'elicitation') {
      this.process.respond(requestId, { action: 'cancel' });
      const words = phrase(
        'The MCP server {{name}} asked for input that only a terminal can give: {{message}}',
        {
          name: asString(request.mcp_server_name) ?? '',
          message: asString(request.message) ?? '',
        },
      );
      this.run.onEvent({ type: 'notice', kind: 'error', phrase: words });
    } else this.process.decline(requestId, 'Not supported.');
  }

  /** It was interrupted, or one of the person's own hooks has answered. */
  withdraw(requestId: string): void {
    for (const [id, asking] of this.asking) {
      if (asking.requestId !== requestId) continue;
      this.asking.delete(id);
      this.run.onEvent({ type: 'question_closed', id });
    }
  }

  answer(questionId: string, answer: Answer): void {
    const asking = this.asking.get(questionId);
    if (!asking) return;
    this.asking.delete(questionId);
    asking.answers.push(answer);
    const decision = asking.inquiry.decide(asking.answers);
    if (decision) this.process.respond(asking.requestId, decision);
    else this.show(asking);
  }

  /** A call that is refused or interrupted has a result, but no hook. */
  callEnded(callId: string, proceed?: () => void): void {
    if (this.calls.delete(callId)) this.run.onEvent({ type: 'tool_ended', callId, proceed });
    else proceed?.();
  }

  private holdTool(requestId: string, input: JsonObject): void {
    const id = asString(input.tool_use_id) ?? '';
    const proceed = (): void => this.process.respond(requestId, {});
    if (input.hook_event_name === 'PreToolUse') {
      const place = { id, at: null, cwd: this.run.cwd, movedTo: asString(input.cwd) };
      const call = callRow(TOOLS, input.tool_name, input.tool_input, place);
      this.calls.add(id);
      this.run.onEvent({ type: 'tool_starting', call, proceed });
    } else this.callEnded(id, proceed);
  }

  private ask(requestId: string, request: JsonObject): void {
    const callId = asString(request.tool_use_id) ?? '';
    this.show({ requestId, callId, inquiry: inquiryOf(request, this.run.cwd), answers: [] });
  }

  private show(asking: Asking): void {
    const question = asking.inquiry.questions[asking.answers.length];
    if (!question) return;
    const id = `${asking.requestId}.${asking.answers.length}`;
    this.asking.set(id, asking);
    this.run.onEvent({ type: 'question', question: { id, ...question } });
    this.run.onEvent({ type: 'tool_waiting', callId: asking.callId, questionId: id });
  }
}
