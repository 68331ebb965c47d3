import type { AgentId, Quota } from '../../api/model/session.ts';
import type { QuotaWindow } from '../../api/model/usage.ts';
import type { Entry } from '../index/entry.ts';
import type { SessionIndex } from '../index/session-index.ts';

const WARN_AT_PERCENT = 80;
/** For a window that names neither its end nor its length. */
const ASSUMED_MINUTES = 24 * 60;

function endOf({ resetsAt, seenAt, windowMinutes }: QuotaWindow): number {
  return resetsAt ? Date.parse(resetsAt) : Date.parse(seenAt) + (windowMinutes ?? ASSUMED_MINUTES) * 60_000;
}

/** What each agent last heard of its plan. Of a window that has reset since, nothing is known. */
export function quotasOf(entries: Iterable<Entry>): QuotaWindow[] {
  const latest = new Map<AgentId, Quota>();
  for (const { agent, session } of entries)
    if (session?.quota && session.quota.at > (latest.get(agent)?.at ?? 0)) latest.set(agent, session.quota);
  return [...latest]
    .flatMap(([agent, { at, windows }]) =>
      windows.map(({ usedPercent, windowMinutes, resetsAt }): QuotaWindow => ({
        agent,
        windowMinutes,
        leftPercent: Math.max(0, 100 - usedPercent),
        nearLimit: usedPercent >= WARN_AT_PERCENT,
        // Null for a time that no date can hold.
        resetsAt: resetsAt === null ? null : new Date(resetsAt).toJSON(),
        seenAt: new Date(at).toJSON(),
      })),
    )
    .filter((window) => endOf(window) > Date.now());
}

/** The windows near their limit that no process has been given yet. */
export function takeQuotaWarnings(index: SessionIndex): QuotaWindow[] {
  return quotasOf(index.entries.all().values()).filter(
    (quota) =>
      quota.nearLimit &&
      index.read((store) => store.claimWarning(`${quota.agent} ${quota.windowMinutes}`, endOf(quota))),
  );
}
