import { randomUUID } from 'node:crypto';
import { causeOf } from '../../../api/language.ts';
import type { Answer, Question } from '../../../api/model/pickle.ts';
import type { ActionRow } from '../../../api/model/session.ts';
import { asObject, asString, type JsonObject } from '../../../base/json.ts';
import { REFUSAL_PREFIX } from '../marks.ts';
import { withNothingClipped } from '../../kit/rows.ts';
import { actionOf } from './items.ts';
import { type Ask, askForAccess, askForServer, askQuestions, askToEdit, askToRun } from './questions.ts';
import type { Message, Server } from './server.ts';

const NOT_SUPPORTED = -32601;

export interface Audience {
  cwd: string | null;
  /** Null once it is withdrawn. `callId` is the item that waits for the answer. */
  ask(question: Question, withdrawn: AbortSignal, callId?: string): Promise<Answer | null>;
  /** For a thread that a terminal shows too. What we cannot put to the person is left to it. */
  shared?: { earlierEdit(itemId: string): Promise<ActionRow | undefined> };
}

/** Adds to what the model hears next, without starting a turn. */
export function tellModel(
  server: Server,
  threadId: unknown,
  role: 'user' | 'developer',
  text: string,
): Promise<unknown> {
  const items = [{ type: 'message', role, content: [{ type: 'input_text', text }] }];
  return server.call('thread/inject_items', { threadId, items });
}

/** The server's requests that wait for the person, a subagent's included. */
export class Requests {
  private readonly open = new Map<unknown, { threadId: unknown; withdrawal: AbortController }>();
  /** A request to edit names only its item. */
  private readonly edits = new Map<unknown, ActionRow | undefined>();
  /** The calls of MCP tools under way, by their items' ids. */
  private readonly serverCalls = new Map<string, { threadId: unknown; server: unknown }>();

  constructor(
    private readonly server: Server,
    private readonly audience: Audience,
  ) {}

  take(message: Message): void {
    const { id, method, params } = message;
    const item = asObject(params.item);
    if (id !== undefined) void this.serve(message);
    else if (method === 'serverRequest/resolved') this.open.get(params.requestId)?.withdrawal.abort();
    else if (method === 'turn/completed') this.withdraw(params.threadId);
    else if (method === 'item/completed') {
      this.edits.delete(item.id);
      this.serverCalls.delete(String(item.id));
    } else if (method === 'item/started' && item.type === 'mcpToolCall')
      this.serverCalls.set(String(item.id), { threadId: params.threadId, server: item.server });
    else if (method === 'item/started' && item.type === 'fileChange')
      this.edits.set(
        item.id,
        withNothingClipped(() => actionOf(item, this.audience.cwd)),
      );
  }

  /** Those of one thread, or all. */
  withdraw(thread?: unknown): void {
    for (const { threadId, withdrawal } of this.open.values())
      if (thread === undefined || thread === threadId) withdrawal.abort();
  }

  private async serve(request: Message): Promise<void> {
    const { id, params } = request;
    if (this.open.has(id)) return;
    const withdrawal = new AbortController();
    const { signal } = withdrawal;
    this.open.set(id, { threadId: params.threadId, withdrawal });
    const ask: Ask = async (question) => {
      signal.throwIfAborted();
      const answer = await this.audience.ask({ ...question, id: randomUUID() }, signal, this.callOf(params));
      signal.throwIfAborted();
      const reason = answer?.value === false && answer.reason?.trim();
      // First, so that the model hears it together with the refusal.
      if (reason) await tellModel(this.server, params.threadId, 'user', REFUSAL_PREFIX + reason);
      return answer?.value ?? null;
    };
    try {
      this.server.write({ id, result: await this.resultFor(request, ask) });
    } catch (error) {
      // Codex takes an error for a refusal, and goes on.
      if (!signal.aborted && !this.audience.shared)
        this.server.write({ id, error: { code: NOT_SUPPORTED, message: causeOf(error) } });
    } finally {
      this.open.delete(id);
    }
  }

  /** Input for a command does not hold that up, and an MCP server's request names no item. */
  private callOf({ kind, itemId, threadId, serverName }: JsonObject): string | undefined {
    if (serverName === undefined) return kind === 'writeStdin' ? undefined : asString(itemId);
    return [...this.serverCalls].findLast(
      ([, call]) => call.threadId === threadId && call.server === serverName,
    )?.[0];
  }

  private async resultFor({ method, params }: Message, ask: Ask): Promise<object> {
    const { cwd, shared } = this.audience;
    if (method === 'item/commandExecution/requestApproval') return askToRun(params, ask, cwd);
    if (method === 'item/permissions/requestApproval') return askForAccess(params, ask);
    if (method === 'item/tool/requestUserInput') return askQuestions(params, ask);
    if (method === 'mcpServer/elicitation/request' && (params.mode === 'form' || params.mode === 'url'))
      return askForServer(params, ask);
    if (method === 'item/fileChange/requestApproval') {
      const itemId = asString(params.itemId) ?? '';
      const edit = this.edits.get(itemId) ?? (await shared?.earlierEdit(itemId));
      // Nobody is asked to approve a change that they cannot see.
      if (edit) return askToEdit(params, ask, edit);
    }
    throw new Error(`Pickle HUD cannot answer ${method}`);
  }
}
