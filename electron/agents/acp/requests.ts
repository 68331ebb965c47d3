// The permission requests that an agent is waiting on. Only the person's answer allows one.
import type { RequestPermissionRequest } from '@agentclientprotocol/sdk';
import type { Answer, Question } from '../../api/model/pickle.ts';
import { SerialQueue } from '../../base/timing.ts';
import type { RunEvent } from '../runner.ts';
import { chosenOption, permissionQuestion, planQuestion } from './permission.ts';
import type { AcpProfile, SideServer } from './profile.ts';
import type { Turn } from './turn.ts';

interface Context {
  turn: Turn | undefined;
  server: SideServer | undefined;
}

interface OpenRequest extends RequestPermissionRequest, Context {
  /** Names it to the model. */
  summary: string;
  respond: (result: object) => void;
  /** Once all that it asks about is known. */
  question?: Question;
  isShown?: boolean;
}

/** A request can come just ahead of its call's arguments. */
const ARGUMENTS_MS = 100;
const CANCELLED = { outcome: { outcome: 'cancelled' } };

export class Requests {
  /** By their questions' ids. */
  private readonly open = new Map<string, OpenRequest>();
  private readonly looks = new SerialQueue();

  constructor(
    private readonly profile: AcpProfile,
    private readonly emit: (event: RunEvent) => void,
    private readonly interrupt: () => void,
  ) {}

  ask(request: RequestPermissionRequest, respond: OpenRequest['respond'], context: Context): void {
    const questionNow = (): Question => {
      const call = context.turn?.wholeCall(request) ?? request.toolCall;
      const plan = this.profile.planIn?.(call);
      if (plan) return planQuestion(plan);
      return context.server?.questionFor(call, request) ?? permissionQuestion(call, request.options);
    };
    const question = questionNow();
    const { id, command, diff } = question;
    const summary = command ?? request.toolCall.title ?? '';
    const open: OpenRequest = { ...request, ...context, summary, respond };
    this.open.set(id, open);
    const isWhole = diff !== undefined || (command !== undefined && !context.server);
    const put = (whole: Question): void => {
      open.question = whole;
      if (context.server) void this.look(context.server, request.sessionId);
      else this.show(id);
    };
    if (isWhole) put(question);
    else setTimeout(() => put({ ...questionNow(), id }), ARGUMENTS_MS);
  }

  answer(id: string, answer: Answer): void {
    const request = this.open.get(id);
    if (!request) return;
    this.open.delete(id);
    const { turn, server, respond } = request;
    const optionId = chosenOption(request.options, answer)?.optionId;
    const result = optionId === undefined ? CANCELLED : { outcome: { outcome: 'selected', optionId } };
    const reason = answer.value === false && answer.reason?.trim();
    if (turn && answer.value === false) turn.refused = true;
    if (reason && server) {
      void server.refuse(request.toolCall.toolCallId, reason).then(() => respond(result));
      return;
    }
    if (reason && turn) turn.reasons.push({ request: request.summary, reason });
    else if (turn && optionId === undefined) turn.cancelled = true;
    // The turn has to be stopping first, or the model would be asked what to do next.
    if (turn && (optionId === undefined || (reason && this.profile.goesOnAfterRefusal))) this.interrupt();
    respond(result);
  }

  /** An agent that is refused one call may give up the others of the same step. */
  withdraw(callId: string): void {
    for (const [id, { toolCall }] of this.open) if (toolCall.toolCallId === callId) this.close(id);
  }

  withdrawAll(): void {
    for (const id of this.open.keys()) this.close(id);
  }

  /** A server knows which other calls wait behind a request, and whether an earlier answer has settled it already. */
  look(server: SideServer, sessionId: string): Promise<void> {
    return this.looks.run(async () => {
      // Its answer may be older than a request that comes meanwhile.
      const earlier = [...this.open];
      const waitingCalls = await server.look(sessionId);
      for (const [id, request] of earlier) this.show(id, waitingCalls?.(request));
    });
  }

  private show(id: string, waiting?: string[]): void {
    const request = this.open.get(id);
    if (!request?.question) return;
    const { question, toolCall } = request;
    if (waiting?.includes(toolCall.toolCallId) === false) {
      this.close(id);
      return;
    }
    if (!request.isShown) this.emit({ type: 'question', question });
    request.isShown = true;
    for (const callId of waiting ?? [toolCall.toolCallId])
      this.emit({ type: 'tool_waiting', callId, questionId: id });
  }

  private close(id: string): void {
    this.open.get(id)?.respond(CANCELLED);
    this.open.delete(id);
    this.emit({ type: 'question_closed', id });
  }
}
