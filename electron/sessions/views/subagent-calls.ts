// Which call started each subagent. Agents record that in different ways, and some not at all.
import { actionsOf } from '../../agents/kit/describe.ts';
import type { ActionRow, Row } from '../../api/model/session.ts';
import type { Subagent, SubagentsByCall } from '../../api/model/steps.ts';

/** Enough of a title to tell it from another, and short of what agents append to it. */
const TITLE_CHARS = 40;
/** A shorter id turns up in any text. */
const MIN_ID_CHARS = 8;
/** A call that has returned starts nothing later than this. */
const STARTING_MS = 60_000;
const DELEGATES = /^(spawn|invoke|use|delegate_to)?_?(sub)?agents?$|^(task|workflow|skill)$/i;

function starterOf(calls: ActionRow[], taken: Set<ActionRow>, subagent: Subagent): ActionRow | undefined {
  const { nativeId, startedAt } = subagent;
  const delegating = calls.filter(({ tool }) => DELEGATES.test(tool));
  const naming = delegating.find(
    ({ output }) => nativeId.length >= MIN_ID_CHARS && output?.includes(nativeId),
  );
  if (naming) return naming;

  const earlier = calls.filter(({ at }) => at === null || startedAt === null || at <= startedAt);
  const [start = ''] = (subagent.title ?? '').slice(0, TITLE_CHARS).split(/ \(@|…/);
  // A call's input is JSON.
  const title = JSON.stringify(start).slice(1, -1);
  const titled = earlier.findLast(
    (call) => title && !taken.has(call) && call.input?.includes(`"${title}`) && !/^task./i.test(call.tool),
  );
  if (titled) return titled;

  // Of calls that were made together, each starts the next subagent.
  const recent = delegating.filter(
    ({ at, outcome }) =>
      at !== null &&
      startedAt !== null &&
      at <= startedAt &&
      startedAt - at < STARTING_MS &&
      outcome !== 'failed',
  );
  return recent.find((call) => !taken.has(call)) ?? recent.at(-1);
}

/** One that no call accounts for, such as a review that the person began, is left out. */
export function byStartingCall(rows: readonly Row[], subagents: readonly Subagent[]): SubagentsByCall {
  const calls = actionsOf(rows).filter(({ action }) => action === 'other');
  const taken = new Set<ActionRow>();
  const started = new Map<string, Subagent[]>();
  for (const subagent of subagents.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))) {
    const call = starterOf(calls, taken, subagent);
    if (!call) continue;
    taken.add(call);
    started.set(call.id, [...(started.get(call.id) ?? []), subagent]);
  }
  return Object.fromEntries(started);
}
