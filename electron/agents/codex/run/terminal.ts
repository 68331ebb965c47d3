// By default a Codex in a terminal is one client of a shared server, which puts each request to all of them.
import { type EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { ActionRow } from '../../../api/model/session.ts';
import { type JsonObject, parseObject } from '../../../base/json.ts';
import { withNothingClipped } from '../../kit/rows.ts';
import type { Places } from '../../places.ts';
import type { SessionAddress } from '../../source.ts';
import { codexFolder } from '../folder.ts';
import { ThreadReader } from '../read/thread.ts';
import { type Audience, Requests } from './requests.ts';
import { introduce, type Message, messageIn, resultOf, type Server } from './server.ts';

/** What we use of `ws`. Node's own client cannot reach a Unix socket. */
interface Socket extends EventEmitter {
  send(text: string): void;
  terminate(): void;
}
type SocketClass = new (address: string, options: object) => Socket;

class SharedServer implements Server {
  readonly socket: Socket;
  readonly closed: Promise<void>;
  private readonly waiting = new Map<unknown, (response: JsonObject) => void>();

  constructor(path: string, onMessage: (message: Message) => void) {
    const WebSocket = createRequire(import.meta.url)('ws') as SocketClass;
    // As an address, the path could hold no space or colon.
    const options = { createConnection: () => connect(path), perMessageDeflate: false };
    this.socket = new WebSocket('ws://localhost/', options);
    this.closed = new Promise((resolve) => this.socket.on('close', () => resolve()));
    // Every error closes it too.
    this.socket.on('error', () => undefined);
    this.socket.on('message', (data: Buffer) => {
      const record = parseObject(data.toString()) ?? {};
      const message = messageIn(record);
      if (message) onMessage(message);
      else this.waiting.get(record.id)?.(record);
    });
  }

  async call(method: string, params: object): Promise<JsonObject> {
    const id = this.waiting.size;
    const answered = new Promise<JsonObject>((resolve) => this.waiting.set(id, resolve));
    this.write({ id, method, params });
    const gone = this.closed.then(() => ({ error: { message: 'The shared server has gone' } }));
    return resultOf(await Promise.race([answered, gone]));
  }

  write(record: object): void {
    this.socket.send(JSON.stringify(record));
  }
}

/** The server repeats a request that was made before we joined, but not its diff. The call in the file has that. */
async function editInFile(file: string, places: Places, callId: string): Promise<ActionRow | undefined> {
  const transcript = await withNothingClipped(() => new ThreadReader(file, places).read());
  const row = transcript?.rows.findLast(({ id }) => id === transcript.driving?.openCalls[callId]);
  return row?.kind === 'action' && row.action === 'edit' ? row : undefined;
}

export async function joinTerminal(
  { nativeId: threadId, file, cwd }: SessionAddress,
  places: Places,
  ask: Audience['ask'],
  leave: AbortSignal,
): Promise<void> {
  const path = join(codexFolder(places), 'app-server-control', 'app-server-control.sock');
  if (leave.aborted || !existsSync(path)) return;
  const server = new SharedServer(path, (message) => {
    if (message.params.threadId === threadId) requests.take(message);
  });
  const shared = { earlierEdit: (itemId: string) => editInFile(file, places, itemId) };
  const requests: Requests = new Requests(server, { cwd, ask, shared });
  const hangUp = (): void => server.socket.terminate();
  leave.addEventListener('abort', hangUp);
  try {
    await once(server.socket, 'open');
    await introduce(server);
    const { data } = await server.call('thread/loaded/list', {});
    // Resuming any other would make the server its writer.
    if (!Array.isArray(data) || !data.includes(threadId)) return;
    await server.call('thread/resume', { threadId, excludeTurns: true });
    await server.closed;
  } finally {
    leave.removeEventListener('abort', hangUp);
    hangUp();
    requests.withdraw();
  }
}
