// Where a Pickle stands among the others: how long it has waited, on what, and in which group.
import { isBusy } from '../../api/model/availability.ts';
import type { PickleSummary, Question } from '../../api/model/pickle.ts';
import type { Row } from '../../api/model/session.ts';
import { firstLine } from '../../agents/kit/describe.ts';
import { folderName, inert } from '../../api/wording/words.ts';
import { asString, parseObject } from '../../base/json.ts';
import { projectOf } from '../../workspaces/project.ts';
import { type PickleState, statusOf } from './state.ts';

/** Notes when a turn begins, waits or ends. What was dismissed was the turn before. */
export function timed(before: PickleState, after: PickleState, now: number): PickleState {
  const [was, is] = [statusOf(before), statusOf(after)];
  if (was === is || !(isBusy(was) || isBusy(is))) return after;
  const record = after.record.dismissed ? { ...after.record, dismissed: false } : after.record;
  return { ...after, record, changedAt: now };
}

function subjectOf(row: Row | undefined): string | undefined {
  if (row?.kind !== 'action') return undefined;
  return row.command ?? [row.tool, row.path && folderName(row.path)].join(' ');
}

/** The first line of a tool's arguments is a brace. */
function askedIn({ title, command }: Question): string | undefined {
  const input = parseObject(command ?? '');
  return input
    ? [title, ...Object.values(input).flatMap((value) => asString(value) ?? [])].join(' ')
    : command;
}

export function standingOf(
  { record, rows, changedAt = 0, activity, sending }: PickleState,
  { status, updatedAt }: Pick<PickleSummary, 'status' | 'updatedAt'>,
): Pick<PickleSummary, 'since' | 'doing' | 'dismissed' | 'project' | 'group'> {
  // Until a message has arrived, the last prompt in the file is the turn before.
  const isUnderWay = status === 'running' && (!record.driven || (activity.turn !== 'none' && !sending));
  const turn = isUnderWay
    ? rows.slice(
        Math.max(
          0,
          rows.findLastIndex(({ kind }) => kind === 'user'),
        ),
      )
    : [];
  const doing =
    (activity.questions[0] && askedIn(activity.questions[0])) ??
    subjectOf(turn.findLast((row) => row.kind === 'action' && row.outcome === 'running'));
  const written = Date.parse(updatedAt);
  const changed = isBusy(status) ? changedAt || written : Math.max(changedAt, written);
  return {
    since: new Date(turn[0]?.at ?? changed).toJSON(),
    doing: doing ? inert(firstLine(doing)) : null,
    dismissed: record.dismissed === true || record.resumeAt !== null,
    project: projectOf(record.cwd),
    group: record.group ?? null,
  };
}
