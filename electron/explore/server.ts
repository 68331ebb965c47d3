import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import { causeOf, Refusal } from '../api/language.ts';
import type { Reply } from '../api/methods/table.ts';
import { asString, parseObject } from '../base/json.ts';
import { isOurHost, isOurOrigin, isToken } from './guard.ts';
import { type PageFile, pageFile } from './page-files.ts';

const MAX_CALL_BYTES = 2 ** 20;

const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // The token is in the address.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export interface ServerOptions {
  port: number;
  remote: boolean;
  call: (name: string, input: unknown) => Promise<Reply>;
}

export interface PageServer {
  url: string;
  /** The interface that it listens on. */
  address: string;
  port: number;
  token: string;
  close: () => Promise<void>;
}

type Answer = PageFile & { status?: number };

function refusal(status: number, cause: string): Answer {
  return { status, type: 'text/plain; charset=utf-8', body: `${cause}\n` };
}

async function answerCall(request: IncomingMessage, call: ServerOptions['call']): Promise<Answer> {
  if (!(Number(request.headers['content-length']) <= MAX_CALL_BYTES))
    return refusal(413, 'A call must state its length, which can be at most 1 MiB.');
  const { name, input } = parseObject(await text(request)) ?? {};
  const method = asString(name);
  if (!method) return refusal(400, 'A call is a JSON object with a name and an input.');
  return { type: 'application/json', body: JSON.stringify(await call(method, input)) };
}

async function answer(request: IncomingMessage, token: string, options: ServerOptions): Promise<Answer> {
  const { headers, method, url = '' } = request;
  if (!isOurHost(headers.host, options.remote ? hostname() : null))
    return refusal(403, 'That host name is not served here. Use the address that “pickle explore” printed.');
  if (!isOurOrigin(headers)) return refusal(403, 'Other sites may not use this server.');
  // In the path and not in a cookie, which every other server on this host would be sent too.
  const [, given = '', path = ''] = /^\/([^/?]*)\/([^?]*)/.exec(url) ?? [];
  if (!isToken(given, token))
    return refusal(401, 'This needs the whole link that “pickle explore” printed. Each run has a new one.');
  if (method === 'POST' && path === 'call') return answerCall(request, options.call);
  return (method === 'GET' ? await pageFile(path) : null) ?? refusal(404, 'There is no such page.');
}

async function listen(server: Server, { port, remote }: ServerOptions): Promise<AddressInfo> {
  try {
    await once(server.listen(port, remote ? '0.0.0.0' : '127.0.0.1'), 'listening');
    return server.address() as AddressInfo;
  } catch (error) {
    throw new Refusal('Port {{port}} cannot be used ({{cause}}).', { port, cause: causeOf(error) });
  }
}

/** Serves the renderer and `call` over HTTP, to whoever has this run's token. */
export async function startPageServer(options: ServerOptions): Promise<PageServer> {
  const token = randomBytes(24).toString('hex');
  const server = createServer((request, response) => {
    void answer(request, token, options)
      .catch((error: unknown) => refusal(500, causeOf(error)))
      .then(({ status = 200, type, body }) =>
        response.writeHead(status, { ...HEADERS, 'Content-Type': type }).end(body),
      );
  });
  const { address, port } = await listen(server, options);
  const close = async (): Promise<void> => {
    server.close().closeAllConnections();
    await once(server, 'close');
  };
  const url = `http://${options.remote ? hostname() : address}:${port}/${token}/`;
  return { url, address, port, token, close };
}
