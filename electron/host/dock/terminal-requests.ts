// A request that waits in the person's terminal is put to them in the dock too, and the first answer wins.
import { setTimeout as delay } from 'node:timers/promises';
import { isAlive } from '../../../native/os/processes.ts';
import type { Presence } from '../../agents/agent.ts';
import { keyOfCall } from '../../agents/kit/hooks/payload.ts';
import { sessionId } from '../../agents/kit/describe.ts';
import { DESCRIPTORS } from '../../agents/registry.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { TerminalRequest } from '../../api/methods/terminal.ts';
import type { JsonObject } from '../../base/json.ts';
import { PermissionPrompt } from '../../checkpoints/hooks/permission-prompts.ts';
import { isPaused } from '../../checkpoints/pause.ts';
import type { Pickle } from '../../pickles/pickle.ts';
import { isSameSession } from '../../store/segments.ts';
import type { Core } from '../core.ts';
import { noteRequestEnded, wasAlertedSince } from './wait-alerts.ts';

const POLL_MS = 150;
/** The hook starts just before the prompt shows. An agent that shows none by then is waiting for the hook itself. */
const PROMPT_PATIENCE_MS = 3000;

type SessionName = Pick<Pickle['segment'], 'agent' | 'nativeId'>;

/** Undefined until the session's file is written. */
async function tileOf({ fleet, catalog }: Core, session: SessionName): Promise<Pickle | undefined> {
  const known = fleet.ofSession(session);
  if (known) return known;
  const found = await catalog.find(sessionId(session.agent, session.nativeId)).catch(() => undefined);
  return found && fleet.watch(found);
}

/** The catalog has yet to hear of the answer, and `pickle wait` must not take the session for waiting. */
function showRunning(pickle: Pickle): void {
  const { session } = pickle.state.sighting;
  if (session && isBusy(session.status))
    pickle.sight({ session: { ...session, status: 'running' }, awaitsPermission: false });
}

/** A refusal fires no hook, so only the session's file shows it. The same call may have run before. */
async function watchForResult(pickle: Pickle, callKey: string | undefined): Promise<() => boolean> {
  const results = (): number =>
    pickle.state.rows.filter(
      (row) =>
        row.kind === 'action' &&
        row.outcome !== 'running' &&
        keyOfCall(row.tool, row.command ?? row.path) === callKey,
    ).length;
  await pickle.refresh().catch(() => undefined);
  const before = results();
  let [seen, found] = [pickle.state.rows, false];
  return () => {
    if (pickle.state.rows !== seen) [seen, found] = [pickle.state.rows, results() > before];
    return found;
  };
}

/** The hook's output, or null for no decision. */
export async function decideForTerminal(
  core: Core,
  { agent, payload, startedAt }: TerminalRequest,
  hookGone: AbortSignal,
): Promise<JsonObject | null> {
  const { fleet, places, store } = core;
  const descriptor = DESCRIPTORS[agent];
  const { read, decisions } = descriptor.hooks;
  const { nativeId, callKey, transcript = '', cwd = null } = read?.(payload, undefined) ?? {};
  if (!decisions || !nativeId || isPaused(store.db)) return null;
  const session = { agent, nativeId };
  if (!fleet.ofSession(session) && core.settings.unwatchedAgents.includes(agent)) return null;

  const prompting = (): Presence | undefined => {
    const presence = descriptor.presence?.({ nativeId, file: transcript, cwd }, places);
    return presence?.waiting && isAlive(presence.pid) ? presence : undefined;
  };
  const prompt = new PermissionPrompt(store.db, { ...session, callKey, since: startedAt });
  let found: Pickle | undefined;
  let waiting: Presence | undefined;
  for (const deadline = Date.now() + PROMPT_PATIENCE_MS; !found;) {
    if (hookGone.aborted || Date.now() > deadline) return null;
    waiting = prompting();
    found = waiting && (await tileOf(core, session));
    if (!found) await delay(POLL_MS);
  }
  const pickle = found;
  const isShown = (): boolean =>
    fleet.get(pickle.id) === pickle && !pickle.record.archived && isSameSession(pickle.segment, session);
  const hasResult = await watchForResult(pickle, callKey);
  if (!isShown()) return null;

  // An answer in the terminal need not end the hook, and the next prompt can follow it between two looks.
  const isAnswered = (): boolean => {
    const now = prompting();
    return !now || now.since !== waiting?.since || prompt.hasEnded() || hasResult();
  };
  const over = new AbortController();
  const withdrawn = AbortSignal.any([hookGone, over.signal]);
  const poll = setInterval(() => (isAnswered() || !isShown()) && over.abort(), POLL_MS);
  let alerts = !wasAlertedSince(pickle, startedAt);
  let decision: JsonObject | null = null;
  try {
    decision = await decisions.decide(payload, (question) => {
      const answer = withdrawn.aborted ? Promise.resolve(null) : pickle.ask(question, withdrawn, alerts);
      alerts = false;
      return answer;
    });
    return decision;
  } finally {
    clearInterval(poll);
    noteRequestEnded(pickle);
    if (isShown() && (decision !== null || isAnswered())) {
      store.writeIfPossible(() => prompt.end());
      showRunning(pickle);
    }
  }
}
