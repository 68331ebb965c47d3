// OpenCode's HTTP API, which its ACP mode serves whether we ask or not.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { causeOf, Refusal, verbatim } from '../../../api/language.ts';
import type { Answer, Question } from '../../../api/model/pickle.ts';
import { asNumber, asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import type { SideServer, WaitingCalls } from '../../acp/profile.ts';
import type { Places } from '../../places.ts';
import type { RunEvent } from '../../runner.ts';
import { ownSinceOf } from '../read/session.ts';
import { type Asking, outsideFoldersIn, permissionAsking, questionAbout, questionAsking } from './askings.ts';
import { secretVariables } from './secret-variables.ts';

const HOST = '127.0.0.1';
const REQUEST_MS = 30_000;
/** It gives up after this many. */
const MAX_RETRIES = 5;

interface OpenAsking extends Asking {
  /** The call of our session that waits for it. */
  callId: string | undefined;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** As ACP names it. A request that belongs to no call goes by its own id. */
function callIdOf({ id, tool }: JsonObject): string {
  return String(asObject(tool).callID ?? id);
}

function waitingCalls(open: JsonObject[], { sessionId, toolCall }: RequestPermissionRequest): string[] {
  // A call that has leave for a folder may go on to ask for something else.
  const isNext = (one: JsonObject): boolean =>
    callIdOf(one) === toolCall.toolCallId &&
    outsideFoldersIn(one.metadata) !== outsideFoldersIn(toolCall.rawInput);
  return open.filter((one) => one.sessionID === sessionId && !isNext(one)).map(callIdOf);
}

export class OpenCodeServer implements SideServer {
  readonly args: string[];
  private readonly origin: string;
  /** By the id of the agent's request, for as long as it lists that. */
  private readonly askings = new Map<string, OpenAsking>();
  private retry: number | undefined;

  /** `name` is the program's, which is also in its variables' names. */
  static async reserve(
    name: string,
    cwd: string,
    places: Places,
    emit: (event: RunEvent) => void,
  ): Promise<OpenCodeServer> {
    const [prefix, password] = [name.toUpperCase(), randomUUID()];
    const login = { [`${prefix}_SERVER_USERNAME`]: name, [`${prefix}_SERVER_PASSWORD`]: password };
    const env = secretVariables(prefix, login, cwd, places);
    return new OpenCodeServer(await freePort(), env, `Basic ${btoa(`${name}:${password}`)}`, cwd, emit);
  }

  private constructor(
    port: number,
    readonly env: Record<string, string>,
    private readonly authorization: string,
    private readonly cwd: string,
    private readonly emit: (event: RunEvent) => void,
  ) {
    this.args = ['--hostname', HOST, '--port', String(port)];
    this.origin = `http://${HOST}:${port}`;
  }

  async isLocked(): Promise<boolean> {
    const answer = await this.fetch('/session/status');
    await answer.body?.cancel();
    return answer.status === 401;
  }

  async look(sessionId: string): Promise<WaitingCalls | undefined> {
    const paths = ['/permission', '/question', '/session/status'];
    // The next look may do better, and an exit is reported on its own.
    const answers = await Promise.all(paths.map((path) => this.request('GET', path))).catch(() => undefined);
    if (!answers) return undefined;
    const [permissions, questions, statuses] = answers;
    // ACP passes on the requests of the session itself, but not those of its subagents.
    const unheard = asObjects(permissions).filter(({ sessionID }) => sessionID !== sessionId);
    const listed = new Set([...unheard, ...asObjects(questions)].map(({ id }) => id));
    for (const [id, { question }] of this.askings) {
      if (listed.has(id)) continue;
      this.askings.delete(id);
      this.emit({ type: 'question_closed', id: question.id });
    }
    for (const request of unheard) await this.put(request, permissionAsking, sessionId);
    for (const request of asObjects(questions)) await this.put(request, questionAsking, sessionId);
    this.showRetry(asObject(asObject(statuses)[sessionId]));
    return (request) => waitingCalls(asObjects(permissions), request);
  }

  questionFor(call: ToolCallUpdate, { toolCall, options }: RequestPermissionRequest): Question {
    return questionAbout(call, toolCall.rawInput, options);
  }

  answer(question: Question, answer: Answer): boolean {
    const [id, asking] = [...this.askings].find(([, one]) => one.question.id === question.id) ?? [];
    if (id === undefined || !asking) return false;
    const next = asking.answer(answer);
    if ('question' in next) this.show(id, { ...next, callId: asking.callId });
    else
      this.request('POST', next.path, next.body).catch(() => {
        // If it is still open, the next look asks again.
        this.askings.delete(id);
      });
    return true;
  }

  async refuse(callId: string, message: string): Promise<void> {
    try {
      const open = asObjects(await this.request('GET', '/permission'));
      const id = open.find((request) => callIdOf(request) === callId)?.id;
      await this.request('POST', `/permission/${String(id)}/reply`, { reply: 'reject', message });
    } catch (error) {
      this.emit({ type: 'notice', kind: 'error', phrase: verbatim(causeOf(error)) });
    }
  }

  async dropUnfinishedCompaction(sessionId: string): Promise<void> {
    const path = `/session/${sessionId}/message`;
    const [last = {}] = asObjects(await this.request('GET', `${path}?limit=1`));
    const { id, summary, finish, error } = asObject(last.info);
    const isRequest = asObjects(last.parts).some(({ type }) => type === 'compaction');
    if (!isRequest && (summary !== true || (finish && !error))) return;
    await this.request('DELETE', `${path}/${String(id)}`);
    await this.dropUnfinishedCompaction(sessionId);
  }

  /** Its own `revert` would put the files back too. To go on in the fork would change every message's id. */
  async rewind(sessionId: string, messageId: string, keep: (copyId: string) => Promise<void>): Promise<void> {
    const path = `/session/${sessionId}/message`;
    const messages = asObjects(await this.request('GET', path)).map(({ info }) => asObject(info));
    const first = messages.find(({ id }) => id === messageId);
    if (!first) throw new Refusal('That is an answer to the agent. Rewind to the message before it.');
    await keep(await this.forkOwning(sessionId, first));
    // Last first, so that what a crash leaves is a whole conversation.
    for (const { id } of messages.slice(messages.indexOf(first)).reverse())
      await this.request('DELETE', `${path}/${String(id)}`);
  }

  /** A fork's usage is counted in its source. This one is marked to count what its source loses, from `first` on. */
  private async forkOwning(sessionId: string, first: JsonObject): Promise<string> {
    const source = asObject(await this.request('GET', `/session/${sessionId}`));
    const { id, metadata } = asObject(await this.request('POST', `/session/${sessionId}/fork`, {}));
    const since = Math.max(ownSinceOf(sessionId, source) ?? 0, asNumber(asObject(first.time).created) ?? 0);
    const marked = { ...asObject(metadata), pickleHud: { id, since } };
    await this.request('PATCH', `/session/${String(id)}`, { metadata: marked });
    return String(id);
  }

  private async put(
    request: JsonObject,
    askingOf: (request: JsonObject) => Asking,
    sessionId: string,
  ): Promise<void> {
    const [id, asker] = [String(request.id), String(request.sessionID)];
    if (this.askings.has(id)) return;
    const callId =
      asker === sessionId ? callIdOf(request) : await this.taskOf(asker, sessionId).catch(() => undefined);
    if (!this.askings.has(id)) this.show(id, { ...askingOf(request), callId });
  }

  /** The call of that session under which a subagent runs, however deep. ACP tells of none of a subagent's own calls. */
  private async taskOf(subagentId: string, sessionId: string): Promise<string | undefined> {
    const parentId = asString(asObject(await this.request('GET', `/session/${subagentId}`)).parentID);
    if (parentId !== sessionId) return parentId && this.taskOf(parentId, sessionId);
    const [last] = asObjects(await this.request('GET', `/session/${sessionId}/message?limit=1`));
    const task = asObjects(last?.parts).findLast(
      ({ state }) => asObject(asObject(state).metadata).sessionId === subagentId,
    );
    return asString(task?.callID);
  }

  private show(id: string, asking: OpenAsking): void {
    const { question, callId } = asking;
    this.askings.set(id, asking);
    this.emit({ type: 'question', question });
    if (callId) this.emit({ type: 'tool_waiting', callId, questionId: question.id });
  }

  /** A wait can last as long as the provider asks, and ACP says nothing of it. */
  private showRetry({ type, attempt, message }: JsonObject): void {
    const retry = type === 'retry' ? asNumber(attempt) : undefined;
    if (retry === this.retry) return;
    this.retry = retry;
    const cause = asString(message) ?? '';
    this.emit({
      type: 'retrying',
      notice: retry ? { attempt: retry, maxAttempts: MAX_RETRIES, cause } : null,
    });
  }

  private fetch(path: string, init?: RequestInit): Promise<Response> {
    return fetch(this.origin + path, { ...init, signal: AbortSignal.timeout(REQUEST_MS) }).catch(() => {
      throw new Refusal('The agent has stopped answering. Try again.');
    });
  }

  private async request(method: string, path: string, body?: object): Promise<unknown> {
    const answer = await this.fetch(
      `${path}${path.includes('?') ? '&' : '?'}directory=${encodeURIComponent(this.cwd)}`,
      {
        method,
        headers: { authorization: this.authorization, 'content-type': 'application/json' },
        body: body && JSON.stringify(body),
      },
    );
    if (!answer.ok) throw new Error(`${method} ${path}: ${answer.status} ${await answer.text()}`);
    return answer.json();
  }
}
