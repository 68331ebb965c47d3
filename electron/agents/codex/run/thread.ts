// The calls that open, copy and cut a thread, and those about its folder.
import { dirname } from 'node:path';
import { answerInTime, runningElsewhere } from '../../kit/run/refusals.ts';
import { causeOf, Refusal } from '../../../api/language.ts';
import { asObject, asObjects, asString, type JsonObject } from '../../../base/json.ts';
import type { Places } from '../../places.ts';
import type { RunRequest } from '../../runner.ts';
import type { SessionAddress } from '../../source.ts';
import { OwnServer, senseless, type Server } from './server.ts';

const NAMING_MS = 15_000;

export interface Thread {
  nativeId: string;
  /** Empty for one that is not kept. */
  file: string;
}

export function threadIn({ thread }: JsonObject): Thread {
  const { id, path } = asObject(thread);
  if (typeof id !== 'string') throw senseless();
  return { nativeId: id, file: asString(path) ?? '' };
}

export async function* listed(server: Server, method: string, params: object): AsyncGenerator<JsonObject> {
  let cursor: unknown;
  do {
    const page = await server.call(method, { ...params, cursor });
    yield* asObjects(page.data);
    cursor = page.nextCursor;
  } while (cursor);
}

export async function listAll(server: Server, method: string, params: object): Promise<JsonObject[]> {
  const all: JsonObject[] = [];
  for await (const one of listed(server, method, params)) all.push(one);
  return all;
}

export async function openThread(server: Server, { session, cwd }: RunRequest): Promise<JsonObject> {
  // The folder is the process's own. Named here, Codex would save it as trusted if its settings allow writing.
  if (!session?.transcript) return server.call('thread/start', { ephemeral: !session });
  try {
    return await server.call('thread/resume', { threadId: session.nativeId, cwd, excludeTurns: true });
  } catch (error) {
    const cause = causeOf(error);
    if (cause.includes('resume the parent first'))
      throw new Refusal(
        'Codex takes messages for this subagent only from its parent. Duplicate the Pickle to go on with it.',
      );
    throw cause.includes('active writer') ? runningElsewhere() : error;
  }
}

/** Drops the turn that a message began, and all later ones. The thread goes on in a new file. */
export async function revertTo(server: Server, threadId: string, messageId: string): Promise<Thread> {
  const { thread } = await server.call('thread/read', { threadId });
  if (asObject(thread).historyMode !== 'paginated')
    throw new Refusal('Codex cannot rewind this session, because an older Codex began it.');
  const turns = listed(server, 'thread/turns/list', { threadId, itemsView: 'summary' });
  for await (const { id, items } of turns) {
    if (asObjects(items).find(({ type }) => type === 'userMessage')?.id === messageId)
      return threadIn(await server.call('thread/revert', { threadId, beforeTurnId: id }));
  }
  throw new Refusal(
    'Codex rewinds whole turns, and that message came in the middle of one. Rewind to the message that began the turn.',
  );
}

/** On a server of its own, which then lets go of whatever it opened. */
async function withServer<Result>(
  cwd: string,
  { env }: Places,
  use: (server: Server) => Promise<Result>,
  ms?: number,
): Promise<Result> {
  const server = new OwnServer(cwd, env, () => undefined);
  try {
    const result = server.greet().then(() => use(server));
    return await answerInTime(result, ms);
  } finally {
    await server.child.close();
  }
}

/** The source may be open elsewhere. */
export function forkThread(
  { nativeId: threadId }: SessionAddress,
  cwd: string,
  places: Places,
): Promise<Thread> {
  return withServer(cwd, places, async (server) => {
    const params = { threadId, cwd, excludeTurns: true, deferGoalContinuation: true };
    // Left to itself, a fork takes the default model, and Codex compacts the conversation for it.
    const { model, modelProvider, reasoningEffort } = asObject(
      (await server.call('thread/read', { threadId })).thread,
    );
    const config = reasoningEffort ? { model_reasoning_effort: reasoningEffort } : undefined;
    try {
      return threadIn(await server.call('thread/fork', { ...params, model, modelProvider, config }));
    } catch (error) {
      if (!/provider .* not found/i.test(causeOf(error))) throw error;
      return threadIn(await server.call('thread/fork', params));
    }
  });
}

/** A thread is as good without its name, so this never fails. */
export async function nameThread(threadId: string, name: string, cwd: string, places: Places): Promise<void> {
  const setName = (server: Server): Promise<unknown> => server.call('thread/name/set', { threadId, name });
  await withServer(cwd, places, setName, NAMING_MS).catch(() => undefined);
}

/** Those, at or above `cwd`, whose own settings Codex leaves out and that the person has not yet decided on. */
export async function undecidedFolders(server: Server, cwd: string): Promise<string[]> {
  const { layers, config } = await server.call('config/read', { cwd, includeLayers: true });
  const decided = asObject(asObject(config).projects);
  return asObjects(layers)
    .flatMap(({ name, disabledReason }) =>
      disabledReason ? (asString(asObject(name).dotCodexFolder) ?? []) : [],
    )
    .map((folder) => dirname(folder))
    .filter((folder) => !asObject(decided[folder]).trust_level);
}

export async function trustFolders(server: Server, folders: string[]): Promise<void> {
  const value = Object.fromEntries(folders.map((folder) => [folder, { trust_level: 'trusted' }]));
  await server.call('config/value/write', { keyPath: 'projects', value, mergeStrategy: 'upsert' });
}
