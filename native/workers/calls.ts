import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { causeOf, type Phrase, Refusal } from '../../electron/api/language.ts';

/** The methods of the thread at the other end. */
export type Calls<Remote extends object> = BirpcReturn<Remote, object>;

type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;

/** Cloning would drop a refusal's phrase, and the message of an error that is not built in. */
function packed(error: unknown): Phrase | Error {
  return error instanceof Refusal ? error.phrase : new Error(causeOf(error));
}

function unpacked(error: Phrase | Error): Error {
  return error instanceof Error ? error : new Refusal(error.text, error.values);
}

/** Lets the thread at the other end of `port` call the methods of `owners`, and gives the way to call its own. */
export function connectThread<Remote extends object>(
  port: Worker | MessagePort | null,
  ...owners: object[]
): Calls<Remote> {
  return createBirpc<Remote, object>(
    {},
    {
      post: (message) => port?.postMessage(message),
      on: (listener) => void port?.on('message', listener),
      resolver(name) {
        const owner = owners.find((each) => name in each) as Methods | undefined;
        return owner?.[name]?.bind(owner);
      },
      serialize: (message: { e?: unknown }) => (message.e ? { ...message, e: packed(message.e) } : message),
      deserialize: (message: { e?: Phrase | Error }) =>
        message.e ? { ...message, e: unpacked(message.e) } : message,
      timeout: -1,
    },
  );
}
