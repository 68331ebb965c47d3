// Cuts a transcript down to what one view of the Sessions page draws.
import type { Row, UsageSample } from '../../api/model/session.ts';
import type {
  SessionMatches,
  SessionOverview,
  SessionRows,
  TimelineEntry,
  UsagePoint,
} from '../../api/model/session-views.ts';
import { actionsOf, firstLine } from '../../agents/kit/describe.ts';
import { gistOf } from '../../api/wording/gist.ts';
import type { Mark } from '../../api/model/marks.ts';
import type { Subagent, SubagentsByCall, Work } from '../../api/model/steps.ts';
import type { SessionDetail } from '../detail.ts';
import { rowMatchesOf } from '../search/row-matches.ts';
import { byStartingCall } from './subagent-calls.ts';
import { workAround } from './work.ts';

const MAX_CHART_POINTS = 240;
const MAX_SUBJECT_CHARS = 200;

export function chartOf(samples: readonly UsageSample[]): UsagePoint[] {
  const run = Math.ceil(samples.length / MAX_CHART_POINTS);
  const points: UsagePoint[] = [];
  let [input, output] = [0, 0];
  samples.forEach((sample, index) => {
    const at = Math.floor(index / run);
    const context = sample.input + sample.output + sample.cacheRead + sample.cacheWrite;
    input += sample.input + sample.cacheWrite;
    output += sample.output;
    points[at] = { response: index + 1, context: Math.max(context, points[at]?.context ?? 0), input, output };
  });
  return points;
}

function overviewOf({ summary, subagents, filesChanged, transcript }: SessionDetail): SessionOverview {
  const { rows, plan, usage, cost, samples, skippedRecords } = transcript;
  const count = (kind: Row['kind']): number => rows.filter((row) => row.kind === kind).length;
  return {
    summary,
    subagents,
    filesChanged,
    plan,
    usage,
    cost,
    chart: chartOf(samples.filter(({ aside }) => !aside)),
    prompts: count('user'),
    compactions: count('compaction'),
    skippedRecords,
  };
}

function timelineOf({ transcript: { rows } }: SessionDetail): TimelineEntry[] {
  return actionsOf(rows).map(
    ({ id, at, action, tool, command, path, paths, input = '', outcome }, index) => ({
      index: index + 1,
      rowId: id,
      at,
      kind: action,
      tool,
      subject: firstLine(command ?? path ?? (action === 'other' ? gistOf(input) : input), MAX_SUBJECT_CHARS),
      paths,
      outcome,
    }),
  );
}

function pageOf(
  { transcript: { rows } }: SessionDetail,
  { count, from, around }: { count: number; from?: number; around?: string },
): SessionRows {
  const middle = rows.findIndex(({ id }) => id === around);
  const last = rows.length - count;
  const start = from ?? Math.max(0, middle === -1 ? last : Math.min(last, middle - Math.floor(count / 2)));
  return { from: start, rows: rows.slice(start, start + count), total: rows.length };
}

function matchesOf({ transcript: { rows, cwd } }: SessionDetail, marks: Mark[][]): SessionMatches {
  return { marks, rows: rowMatchesOf(rows, cwd, marks) };
}

export const VIEWS = {
  overview: overviewOf,
  timeline: timelineOf,
  rows: pageOf,
  matches: matchesOf,
  work: ({ transcript }: SessionDetail, rowId: string): Work | null => workAround(transcript.rows, rowId),
  subagents: ({ transcript }: SessionDetail, all: Subagent[]): SubagentsByCall =>
    byStartingCall(transcript.rows, all),
};
export type Views = typeof VIEWS;
export type ViewInput<Name extends keyof Views> = Parameters<Views[Name]>[1];
