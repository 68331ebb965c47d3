// The permission requests that an agent is waiting on. Only the person's answer allows one.
import { setTimeout as delay } from 'node:timers/promises';
import type { RequestPermissionRequest } from '@agentclientprotocol/sdk';
import type { Answer, Question } from '../../api/model/pickle.ts';
import type { RunEvent } from '../runner.ts';
import { chosenOption, permissionQuestion } from './permission.ts';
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
}

/** A request can come just ahead of its call's arguments. */
const ARGUMENTS_MS = 100;
const WAITING_CHECK_MS = 500;
const CANCELLED = { outcome: { outcome: 'cancelled' } };

export class Requests {
  /** By their questions' ids. */
  private readonly open = new Map<string, OpenRequest>();

  constructor(
    private readonly profile: AcpProfile,
    private readonly emit: (event: RunEvent) => void,
    private readonly interrupt: () => void,
  ) {}

  ask(request: RequestPermissionRequest, respond: OpenRequest['respond'], context: Context): void {
    const questionNow = (): Question => {
      const call = context.turn?.wholeCall(request) ?? request.toolCall;
      return context.server?.questionFor(call, request) ?? permissionQuestion(call, request.options);
    };
    const question = questionNow();
    const { id, command, diff } = question;
    const summary = command ?? request.toolCall.title ?? '';
    const open = { ...request, ...context, summary, respond };
    this.open.set(id, open);
    const isWhole = diff !== undefined || (command !== undefined && !context.server);
    if (isWhole) void this.show(question, open);
    else setTimeout(() => void this.show({ ...questionNow(), id }, open), ARGUMENTS_MS);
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

  /** A server knows which other calls wait behind this one, and whether an earlier answer has settled it already. */
  private async show(question: Question, request: OpenRequest): Promise<void> {
    const { server, toolCall } = request;
    const { id } = question;
    for (let isFirst = true; this.open.has(id); isFirst = false) {
      const waiting = server && (await server.waitingCalls(request));
      if (!this.open.has(id)) return;
      if (waiting?.includes(toolCall.toolCallId) === false) {
        this.close(id);
        return;
      }
      if (isFirst) this.emit({ type: 'question', question });
      for (const callId of waiting ?? [toolCall.toolCallId])
        this.emit({ type: 'tool_waiting', callId, questionId: id });
      if (!waiting) return;
      // The model may still be writing further calls.
      await delay(WAITING_CHECK_MS);
    }
  }

  private close(id: string): void {
    this.open.get(id)?.respond(CANCELLED);
    this.open.delete(id);
    this.emit({ type: 'question_closed', id });
  }
}
