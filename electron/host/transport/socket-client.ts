// Not birpc, whose messages differ: after an upgrade, this must still recognise the host that was running before it.
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { phrase, Refusal } from '../../api/language.ts';
import type { HostEvent, Methods } from '../../api/methods/host.ts';
import { type Caller, type Reply, unwrap } from '../../api/methods/table.ts';
import { LineSplitter } from '../../base/line-splitter.ts';
import { OtherVersionRunning } from '../../store/other-version.ts';
import { findAddress } from './socket-address.ts';
import { HOST_VERSION } from './version.ts';

/** Longer than the host itself may wait for the store's lock. */
const GREETING_SECONDS = 6;
const SILENCE_SECONDS = 10;
/** A host that wakes later than this drops the request, so it is never begun after we gave up. */
const REQUEST_LIFE_MS = (SILENCE_SECONDS - 2) * 1000;
const PING = `${JSON.stringify({ name: 'ping' })}\n`;

/** A host holds the socket but does not answer, as after Control-Z. */
export class HostSilent extends Refusal {}

function neverAnswered(): HostSilent {
  return new HostSilent(
    'Pickle HUD is not answering, so nothing was done. If it is suspended, resume it with “fg”.',
  );
}

function fellSilent(): HostSilent {
  return new HostSilent('Pickle HUD stopped answering. What it had already begun may go on when it wakes.');
}

export interface HostClient {
  call: Caller<Methods>;
  close(): void;
}

async function open(dataFolder: string): Promise<Socket | null> {
  try {
    const socket = connect(findAddress(dataFolder));
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ECONNREFUSED', 'ENOTDIR'].includes(code)) return null;
    // Too many connections are waiting to be accepted.
    throw code === 'EAGAIN' ? neverAnswered() : error;
  }
}

/**
 * Settles as `work` does, however long it takes, unless the host answers no ping for `seconds`.
 * It counts ticks, not time, so that a sleep of the whole machine is no silence.
 */
function whileAnswering<Result>(
  socket: Socket,
  work: Promise<Result>,
  seconds: number,
  silence: () => HostSilent,
): Promise<Result> {
  const givenUp = Promise.withResolvers<never>();
  let heard = socket.bytesRead;
  let silentTicks = 0;
  const ticker = setInterval(() => {
    silentTicks = socket.bytesRead === heard ? silentTicks + 1 : 0;
    heard = socket.bytesRead;
    if (silentTicks >= seconds) givenUp.reject(silence());
    else socket.write(PING);
  }, 1000);
  return Promise.race([work, givenUp.promise]).finally(() => clearInterval(ticker));
}

/** Null when no host is running. Nothing is asked of one until it has shown that it is awake, and of our version. */
export async function connectToHost(
  dataFolder: string,
  onEvent?: (event: HostEvent) => void,
  patienceSeconds: number = GREETING_SECONDS,
): Promise<HostClient | null> {
  const socket = await open(dataFolder);
  if (!socket) return null;
  const pending = new Map<number, (reply: Reply) => void>();
  const hostGone: Reply = { refused: phrase('The host stopped before it answered.') };
  const greeting = Promise.withResolvers<string | undefined>();
  const lines = new LineSplitter(
    {
      line: (text) => {
        const record = JSON.parse(text) as
          { event: HostEvent } | { id: number; reply: Reply } | { version?: string };
        if ('event' in record) onEvent?.(record.event);
        else if ('id' in record) pending.get(record.id)?.(record.reply);
        else greeting.resolve(record.version);
      },
      oversized: () => undefined,
    },
    Infinity,
  );
  socket.on('data', (chunk: Buffer) => lines.push(chunk));
  socket.on('error', () => socket.destroy());
  socket.on('close', () => pending.forEach((resolve) => resolve(hostGone)));

  socket.once('close', () => greeting.resolve(undefined)).write(PING);
  const version = await whileAnswering(socket, greeting.promise, patienceSeconds, neverAnswered).catch(
    (error: unknown) => {
      socket.destroy();
      throw error;
    },
  );
  if (socket.destroyed) return null;
  if (version !== HOST_VERSION) {
    socket.destroy();
    throw new OtherVersionRunning();
  }

  let nextId = 0;
  const call = async (name: string, input: unknown): Promise<unknown> => {
    const id = nextId++;
    const reply = new Promise<Reply>((resolve) => {
      if (socket.destroyed) resolve(hostGone);
      pending.set(id, resolve);
      socket.write(`${JSON.stringify({ id, name, input, expiresAt: Date.now() + REQUEST_LIFE_MS })}\n`);
    });
    return unwrap(
      await whileAnswering(socket, reply, SILENCE_SECONDS, fellSilent).finally(() => pending.delete(id)),
    );
  };
  return { call: call as Caller<Methods>, close: () => socket.destroy() };
}
