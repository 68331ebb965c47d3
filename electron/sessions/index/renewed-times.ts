// Copying a history, or restoring it from a backup, renews every file's time. Its records still tell their age.
import type { Agent, SessionSource } from '../../agents/agent.ts';
import { lastTimestampIn } from '../../agents/kit/files/log-end.ts';
import type { AgentId } from '../../api/model/session.ts';

/** Reading fewer takes no longer than looking at their ends. */
const MANY_SOURCES = 64;
/** Records are not written quite in the order of their times. */
const DISORDER_MS = 60 * 60_000;

/** Takes and gives sources newest first. Where times were renewed, `modifiedAt` is put back to about the last record's. */
export function byAgeOfRecords(sources: SessionSource[], agentOf: (id: AgentId) => Agent): SessionSource[] {
  const isLog = ({ agent }: SessionSource): boolean => agentOf(agent).endsInTimestamp === true;
  const dated = (source: SessionSource): SessionSource => {
    const latest = (isLog(source) ? (lastTimestampIn(source.file) ?? Infinity) : Infinity) + DISORDER_MS;
    return latest < source.modifiedAt ? { ...source, modifiedAt: latest } : source;
  };
  const logs = sources.length < MANY_SOURCES ? [] : sources.filter(isLog);
  const samples = [0.25, 0.5, 0.75].flatMap((share) => logs[Math.floor(logs.length * share)] ?? []);
  if (samples.every((source) => dated(source) === source)) return sources;
  return sources.map(dated).sort((a, b) => b.modifiedAt - a.modifiedAt);
}
