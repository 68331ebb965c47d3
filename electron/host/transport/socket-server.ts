import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { phrase } from '../../api/language.ts';
import type { HostEvent } from '../../api/methods/host.ts';
import type { Reply } from '../../api/methods/table.ts';
import { asNumber, asString, parseObject } from '../../base/json.ts';
import { LineSplitter } from '../../base/line-splitter.ts';
import { claimAddress } from './socket-address.ts';
import { HOST_VERSION } from './version.ts';

export interface Connection {
  call(name: string, input: unknown): Promise<Reply>;
  close(): void;
}

const EXPIRED: Reply = { refused: phrase('Pickle HUD did not get to this in time, so nothing was done.') };

/** Serves the method table as JSON lines. Resolves to the way to stop. */
export async function serveSocket(
  dataFolder: string,
  connect: (send: (event: HostEvent) => void) => Connection,
): Promise<() => void> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    const write = (record: object): void => void socket.write(`${JSON.stringify(record)}\n`);
    const connection = connect((event) => write({ event }));
    const lines = new LineSplitter({
      line: (text) => {
        const { id, name, input, expiresAt } = parseObject(text) ?? {};
        if (name === 'ping') write({ version: HOST_VERSION });
        else if (Date.now() > (asNumber(expiresAt) ?? Infinity)) write({ id, reply: EXPIRED });
        else void connection.call(asString(name) ?? '', input).then((reply) => write({ id, reply }));
      },
      oversized: () => socket.destroy(),
    });
    sockets.add(socket);
    socket.on('data', (chunk: Buffer) => lines.push(chunk));
    socket.on('error', () => socket.destroy());
    socket.on('close', () => {
      sockets.delete(socket);
      connection.close();
    });
  });
  const claim = claimAddress(dataFolder);
  await once(server.listen(claim.address), 'listening');
  if (process.platform !== 'win32') chmodSync(claim.address, 0o600);
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
    claim.release();
  };
}
