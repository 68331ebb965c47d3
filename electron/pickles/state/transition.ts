// The one place where a Pickle's state changes. Pure: the model stores and announces the result.
import type { RunStatus } from '../../agents/runner.ts';
import { say } from '../../api/language.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import type { PauseReason, Problem } from '../../api/model/pickle.ts';
import type { Status, Transcript } from '../../api/model/session.ts';
import { currentSegment, type PickleRecord, type Segment } from '../../store/pickles.ts';
import { afterRestart, headOf, paused, type Queue } from '../queue/queue.ts';
import { type ActivityEvent, advance } from './activity.ts';
import { answerOf, isWorking, type PickleState, type Sighting, statusOf, turnEntryOf } from './state.ts';
import { glanceOf } from './views.ts';

/** The parts of a record that follow from nothing else. */
export type Preferences = Partial<
  Pick<
    PickleRecord,
    | 'title'
    | 'notify'
    | 'report'
    | 'reported'
    | 'kept'
    | 'archived'
    | 'position'
    | 'unread'
    | 'resumeAt'
    | 'filesRestored'
  >
>;

export type PickleEvent =
  | ActivityEvent
  | { type: 'configured'; preferences: Preferences }
  | { type: 'folder_problem'; problem: Problem }
  | { type: 'workspace_seen'; facts: Partial<Pick<PickleState, 'gitBranch' | 'conflicts'>> }
  | { type: 'sighted'; sighting: Partial<Sighting> }
  /** A message makes a watched Pickle a driven one. */
  | { type: 'queue_changed'; queue: Queue }
  | {
      type:
        'host_started' | 'taken_over' | 'rows_released' | 'problem_cleared' | 'branch_moved' | 'came_to_rest';
    }
  | { type: 'file_read'; transcript: Transcript | null; contextTokens: number | null; elsewhere: boolean }
  /** After the first read, of what an earlier host left. */
  | { type: 'earlier_work_reviewed' }
  | { type: 'session_changed'; segment: Partial<Segment>; cwd?: string }
  | { type: 'run_reported'; status: RunStatus }
  | { type: 'work_noted'; pid: number | null }
  | { type: 'send_began'; itemId: string; isCommand: boolean }
  /** The item stays in the queue. Unless it was `refused`, a command may have run. */
  | { type: 'send_ended'; refused?: boolean }
  | { type: 'items_finished'; itemIds: string[] }
  | { type: 'interrupt_began'; reason: PauseReason }
  | { type: 'interrupt_ended'; wasBusy: boolean }
  /** The file has been read since the agent ended it. */
  | { type: 'turn_read' }
  | { type: 'compaction_read'; compacted: boolean }
  | { type: 'other_program_gone' }
  /** Nothing more can be delivered until the person has done something. */
  | { type: 'failed'; problem: Problem };

function withRecord(state: PickleState, patch: Partial<PickleRecord>): PickleState {
  return { ...state, record: { ...state.record, ...patch } };
}

function withSegment(state: PickleState, patch: Partial<Segment>): PickleState {
  return withRecord(state, {
    segments: state.record.segments.with(-1, { ...currentSegment(state.record), ...patch }),
  });
}

function withVerdict(state: PickleState, status: Status): PickleState {
  return withRecord(state, { verdict: { status, entry: turnEntryOf(state) } });
}

function withPause(state: PickleState, reason: PauseReason): PickleState {
  return headOf(state.queue) ? { ...state, queue: paused(state.queue, reason) } : state;
}

function withGlance(state: PickleState): PickleState {
  return withRecord(state, { lastSeen: glanceOf(state) });
}

function takenOver(state: PickleState): PickleState {
  if (state.record.driven) return state;
  return { ...withRecord(withGlance(state), { driven: true, reported: null }), loaded: false };
}

function afterSighting(state: PickleState, session: SessionSummary): PickleState {
  const moved = withRecord(withSegment(state, { file: session.file }), { cwd: session.cwd ?? '' });
  // Not at every line that it writes.
  return state.record.lastSeen?.status === session.status ? moved : withGlance(moved);
}

function afterTurn(before: PickleState): PickleState {
  if (before.activity.turn !== 'ending') return before;
  const state: PickleState = { ...before, activity: { ...before.activity, turn: 'none' } };
  const ending = state.transcript?.ending;
  if (state.activity.aborted) {
    const stopped = { ...withVerdict(state, 'stopped'), alert: null };
    // Our own Stop has paused what was waiting; what was typed since then is meant to run.
    return state.interruptions > 0 ? stopped : withPause(stopped, 'stopped');
  }
  const text = answerOf(state);
  // The next message would most likely fail the same way.
  if (ending === 'failed' || ending === 'limited')
    return { ...withPause(state, 'failed'), alert: { kind: 'failed', text } };
  return {
    ...(ending === 'open' ? withVerdict(state, 'completed') : state),
    alert: { kind: 'completed', text },
  };
}

function afterEarlierWork(state: PickleState): PickleState {
  const { working } = state.record;
  if (!working) return state;
  const { ending, driving } = state.transcript ?? {};
  const cutShort =
    turnEntryOf(state) === working.entry ||
    (driving?.turnIsOurs && (ending === 'open' || ending === 'stopped'));
  return withRecord(cutShort ? withVerdict(state, 'interrupted') : state, { unread: true });
}

function afterFailure(state: PickleState, problem: Problem): PickleState {
  const outcome = problem.kind === 'crashed' ? 'interrupted' : 'failed';
  const failed = withVerdict(withRecord(withPause(state, outcome), { problem }), outcome);
  return { ...failed, alert: { kind: 'failed', text: say(problem.phrase) } };
}

export function transition(state: PickleState, event: PickleEvent): PickleState {
  const { record, activity } = state;
  switch (event.type) {
    case 'configured':
      return withRecord(state, event.preferences);
    case 'workspace_seen':
      return { ...state, ...event.facts };
    case 'sighted': {
      const sighted = { ...state, sighting: { ...state.sighting, ...event.sighting } };
      return event.sighting.session ? afterSighting(sighted, event.sighting.session) : sighted;
    }
    case 'taken_over':
      return takenOver(state);
    case 'queue_changed':
      return { ...(event.queue.length > 0 ? takenOver(state) : state), queue: event.queue };
    case 'host_started':
      return headOf(state.queue) ? { ...state, queue: afterRestart(state.queue) } : state;
    case 'rows_released':
      return { ...withGlance(state), transcript: null };
    case 'file_read': {
      const { transcript, contextTokens, elsewhere } = event;
      const read = { ...state, transcript, contextTokens, elsewhere, loaded: record.driven };
      if (!transcript || !record.driven) return read;
      const turnEnded = state.loaded && state.elsewhere && !elsewhere;
      return withRecord(withSegment(read, { written: true }), { unread: record.unread || turnEnded });
    }
    case 'earlier_work_reviewed':
      return afterEarlierWork(state);
    case 'session_changed': {
      const changed = withSegment(state, event.segment);
      return event.cwd ? withRecord(changed, { cwd: event.cwd, problem: null, verdict: null }) : changed;
    }
    case 'run_reported': {
      const { model, thinkingLevel, thinkingLevels } = event.status;
      return withRecord(state, { model, thinkingLevel, thinkingLevels });
    }
    case 'work_noted':
      if (!isWorking(state)) return withRecord(state, { working: null });
      if (!event.pid || record.working?.pid === event.pid) return state;
      return withRecord(state, { working: { pid: event.pid, entry: turnEntryOf(state) } });
    case 'send_began':
      return {
        ...withRecord(state, { begun: event.isCommand ? event.itemId : null, filesRestored: false }),
        sending: { id: event.itemId, asSteer: activity.turn === 'running' },
      };
    case 'send_ended':
      return { ...(event.refused ? withRecord(state, { begun: null }) : state), sending: null };
    case 'items_finished': {
      const isFinished = (id: string | null | undefined): boolean => event.itemIds.includes(id ?? '');
      return {
        ...(isFinished(record.begun) ? withRecord(state, { begun: null }) : state),
        queue: state.queue.filter(({ id }) => !isFinished(id)),
        sending: isFinished(state.sending?.id) ? null : state.sending,
      };
    }
    case 'interrupt_began':
      return { ...withPause(state, event.reason), interruptions: state.interruptions + 1 };
    case 'interrupt_ended': {
      const ended = { ...state, alert: null, interruptions: state.interruptions - 1 };
      return event.wasBusy && !state.elsewhere ? withVerdict(ended, 'stopped') : ended;
    }
    case 'turn_read':
      return afterTurn(state);
    case 'compaction_read': {
      const read =
        event.compacted && state.transcript?.ending !== 'open' ? withRecord(state, { verdict: null }) : state;
      return activity.compaction === 'ending'
        ? { ...read, activity: { ...activity, compaction: 'none' } }
        : read;
    }
    case 'other_program_gone':
      if (!state.elsewhere) return state;
      return { ...(record.archived ? state : withVerdict(state, 'interrupted')), elsewhere: false };
    case 'failed':
      return afterFailure(state, event.problem);
    case 'folder_problem':
      return withRecord(state, { problem: event.problem });
    case 'problem_cleared':
      return withRecord(state, { problem: null });
    case 'branch_moved':
      // An earlier success is not news.
      return withRecord(state, { verdict: null, problem: null, reported: turnEntryOf(state) });
    case 'came_to_rest':
      if (isBusy(statusOf(state))) return state;
      return {
        ...withRecord(withGlance(state), { unread: record.unread || state.alert !== null }),
        alert: null,
      };
    case 'question':
      return { ...withRecord(state, { unread: true }), activity: advance(activity, event) };
    default:
      return { ...state, activity: advance(activity, event) };
  }
}
