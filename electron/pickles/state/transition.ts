// The one place where a Pickle's state changes. Pure: the model stores and announces the result.
import { isLimitMessage } from '../../agents/kit/rows.ts';
import { agentById } from '../../agents/registry.ts';
import type { RunStatus } from '../../agents/runner.ts';
import { say } from '../../api/language.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import type { Model, ModelChoice, PauseReason, Problem } from '../../api/model/pickle.ts';
import { isFailure, type Status, type Transcript } from '../../api/model/session.ts';
import { currentSegment, type PickleRecord, type Segment } from '../../store/pickles.ts';
import { isSameSession, stayingIn } from '../../store/segments.ts';
import { afterRestart, headOf, paused, type Queue } from '../queue/queue.ts';
import { type ActivityEvent, advance, AT_REST } from './activity.ts';
import {
  answerOf,
  type Earlier,
  isWorking,
  type PickleState,
  type Sighting,
  statusOf,
  turnEntryOf,
  verdictOf,
} from './state.ts';
import { glanceOf } from './views.ts';

/** As many as have file snapshots. */
const MAX_MATCHED = 200;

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
    | 'pastOf'
    | 'position'
    | 'unread'
    | 'dismissed'
    | 'group'
    | 'resumeAt'
    | 'filesRestored'
    | 'copiedFrom'
    | 'trusted'
    | 'trustedAt'
  >
>;

export type AgentChoices = Partial<
  Pick<
    PickleRecord,
    'model' | 'thinkingLevel' | 'thinkingLevels' | 'mode' | 'modeBeneath' | 'modes' | 'trusted'
  >
>;

export type PickleEvent =
  | ActivityEvent
  | { type: 'configured'; preferences: Preferences }
  | { type: 'folder_problem'; problem: Problem }
  | { type: 'hold_began' | 'hold_ended' | 'folder_changed' }
  | { type: 'workspace_seen'; facts: Partial<Pick<PickleState, 'gitBranch' | 'conflicts'>> }
  | { type: 'sighted'; sighting: Partial<Sighting> }
  /** A message makes a watched Pickle a driven one. */
  | { type: 'queue_changed'; queue: Queue }
  /** The items take its place, also in waiting for Trust. */
  | { type: 'item_replaced'; itemId: string; items: Queue }
  | {
      type:
        | 'host_started'
        | 'taken_over'
        | 'rows_released'
        | 'problem_cleared'
        | 'folder_trusted'
        | 'branch_moved'
        | 'came_to_rest';
    }
  | {
      type: 'file_read';
      transcript: Transcript | null;
      contextTokens: number | null;
      elsewhere: boolean;
      earlier?: Earlier;
      file?: string;
    }
  /** After the first read, of what an earlier host left. */
  | { type: 'earlier_work_reviewed' }
  | {
      type: 'session_changed';
      segment: Partial<Omit<Segment, 'agent' | 'after'>>;
      move?: Pick<PickleRecord, 'cwd' | 'movedFrom' | 'movedAt'>;
    }
  /** The Pickle goes on in the last of these, with those choices or the agent's own. */
  | { type: 'segments_changed'; segments: Segment[]; choices: AgentChoices }
  | { type: 'model_named'; model: ModelChoice }
  | { type: 'run_reported'; status: RunStatus }
  | { type: 'work_noted'; pid: number | null }
  | { type: 'send_began'; itemId: string; isCommand: boolean }
  | { type: 'receipt_found'; itemId: string; rowId: string }
  | { type: 'reason_given'; text: string; form?: string }
  /** Those of one form, or all. */
  | { type: 'reasons_settled'; form?: string }
  | { type: 'prompt_returned'; item: Queue[number] }
  /** The item stays in the queue. Unless it was `refused`, a command may have run. */
  | { type: 'send_ended'; refused?: boolean }
  | { type: 'items_finished'; itemIds: string[] }
  | { type: 'interrupt_began'; reason: PauseReason }
  | { type: 'interrupt_ended'; wasBusy: boolean }
  /** The file has been read since the agent ended it. */
  | { type: 'turn_read' }
  | { type: 'compaction_read'; compacted: boolean }
  | { type: 'other_program_gone' }
  /** Nobody else is running the session. */
  | { type: 'run_starting' }
  /** Nothing more can be delivered until the person has done something. */
  | { type: 'failed'; problem: Problem };

function withRecord(state: PickleState, patch: Partial<PickleRecord>): PickleState {
  return { ...state, record: { ...state.record, ...patch } };
}

function withSegment(state: PickleState, patch: Partial<Segment>): PickleState {
  const current = currentSegment(state.record);
  // A session that the Pickle came back to is in several segments.
  const segments = state.record.segments.map((one) =>
    isSameSession(one, current) ? { ...one, ...patch } : one,
  );
  return withRecord(state, { segments });
}

function withVerdict(state: PickleState, status: Status): PickleState {
  return withRecord(state, { verdict: { status, entry: turnEntryOf(state) } });
}

function withoutProblem(state: PickleState, kind: Problem['kind']): PickleState {
  return state.record.problem?.kind === kind ? withRecord(state, { problem: null, verdict: null }) : state;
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

/** All that we know of a model until a run reports it. */
export function modelNamed(id: string, provider: string = ''): Model {
  return { provider, id, name: id, contextWindow: 0 };
}

/** How the agent is set. What `source` lacks is left to the agent. */
export function settingsIn(source: AgentChoices): Pick<PickleRecord, Exclude<keyof AgentChoices, 'trusted'>> {
  const { model = null, thinkingLevel = null, thinkingLevels = [], mode, modeBeneath, modes } = source;
  return { model, thinkingLevel, thinkingLevels, mode, modeBeneath, modes };
}

/** Nothing that the last agent said of itself or its turn holds for the next. */
function inOtherSegment(state: PickleState, segments: Segment[], choices: AgentChoices): PickleState {
  const moved = withRecord(withGlance(state), {
    ...{ segments, driven: true, ...settingsIn(choices), trusted: choices.trusted },
    ...{ verdict: null, problem: null, resumeAt: null, sent: null, working: null },
  });
  // A second prompt would cancel the turn of an agent that cannot be steered.
  const queue: Queue = agentById(currentSegment(moved.record).agent)?.runner?.capabilities.steer
    ? moved.queue
    : moved.queue.map((item) => ({ ...item, mode: 'followUp' }));
  return {
    ...moved,
    queue,
    activity: AT_REST,
    transcript: null,
    contextTokens: null,
    alert: null,
    loaded: false,
  };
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
  if (isFailure(ending)) return { ...withPause(state, 'failed'), alert: { kind: 'failed', text } };
  const { error } = state.activity;
  if (error) {
    const failed = withVerdict(withPause(state, 'failed'), isLimitMessage(error) ? 'limited' : 'failed');
    return { ...failed, alert: { kind: 'failed', text: error } };
  }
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

function awaitingTrust({ queue, record }: PickleState): string[] {
  return queue.flatMap(({ id, paused }) => (paused === null || record.awaitTrust?.includes(id) ? id : []));
}

function afterFailure(state: PickleState, problem: Problem): PickleState {
  const outcome = problem.kind === 'crashed' ? 'interrupted' : 'failed';
  const waiting = problem.kind === 'untrusted' && { awaitTrust: awaitingTrust(state) };
  const failed = withVerdict(withRecord(withPause(state, outcome), { problem, ...waiting }), outcome);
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
    case 'item_replaced': {
      const { itemId, items } = event;
      const awaitTrust = record.awaitTrust?.flatMap((id) =>
        id === itemId ? items.map((item) => item.id) : id,
      );
      const queue = state.queue.flatMap((item) => (item.id === itemId ? items : item));
      return { ...withRecord(state, { awaitTrust }), queue };
    }
    case 'host_started':
      return headOf(state.queue) ? { ...state, queue: afterRestart(state.queue) } : state;
    case 'rows_released':
      return { ...withGlance(state), transcript: null, rows: [] };
    case 'file_read': {
      const { transcript, contextTokens, elsewhere, earlier = state.earlier } = event;
      const own = transcript?.rows ?? [];
      const rows = earlier.rows.length > 0 ? [...earlier.rows, ...own] : own;
      const read = { ...state, transcript, earlier, rows, contextTokens, elsewhere, loaded: record.driven };
      if (!transcript || !record.driven) return read;
      const turnEnded = state.loaded && state.elsewhere && !elsewhere;
      return withRecord(
        withSegment(read, { written: true, file: event.file ?? currentSegment(record).file }),
        { unread: record.unread || turnEnded },
      );
    }
    case 'earlier_work_reviewed':
      return afterEarlierWork(state);
    case 'session_changed': {
      if (!event.move) return withSegment(state, event.segment);
      const segments = record.segments.map((one) => stayingIn(record.cwd, one));
      const moved = withRecord(state, {
        ...event.move,
        segments,
        problem: null,
        verdict: null,
        trusted: null,
      });
      return withSegment(moved, { ...event.segment, ranIn: undefined });
    }
    case 'run_reported':
      return withRecord(state, settingsIn(event.status));
    case 'model_named':
      return withRecord(state, { model: modelNamed(event.model.id, event.model.provider) });
    case 'segments_changed':
      return inOtherSegment(state, event.segments, event.choices);
    case 'receipt_found': {
      const recent = Object.entries(record.matched ?? {}).slice(-MAX_MATCHED);
      return withRecord(state, {
        sent: null,
        matched: { ...Object.fromEntries(recent), [event.itemId]: event.rowId },
      });
    }
    case 'reason_given':
      return withRecord(state, {
        reasons: [
          ...(record.reasons ?? []),
          { text: event.text, after: state.rows.length, form: event.form },
        ],
      });
    case 'reasons_settled': {
      const others = record.reasons?.filter(({ form }) => event.form && form !== event.form);
      return withRecord(state, { reasons: others?.length ? others : undefined });
    }
    case 'prompt_returned': {
      const matched = Object.entries(record.matched ?? {}).filter(([id]) => id !== event.item.id);
      const queue = [event.item, ...state.queue];
      return { ...withRecord(state, { matched: Object.fromEntries(matched) }), queue };
    }
    case 'work_noted':
      if (!isWorking(state)) return withRecord(state, { working: null });
      if (!event.pid || record.working?.pid === event.pid) return state;
      return withRecord(state, {
        working: { pid: event.pid, entry: turnEntryOf(state) },
        // If its first turn never comes to rest, this is all that names it while no host runs.
        lastSeen: { ...glanceOf(state), status: record.lastSeen?.status ?? 'idle' },
      });
    case 'send_began':
      return {
        ...withRecord(state, {
          begun: event.isCommand ? event.itemId : null,
          filesRestored: false,
          sent: {
            itemId: event.itemId,
            after: state.transcript?.rows.findLast(({ kind }) => kind !== 'error')?.id ?? null,
          },
        }),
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
    case 'run_starting':
      // An agent may write to the file as it opens it, which would pass for work on the turn that was left open.
      return state.transcript?.ending === 'open' && !verdictOf(state)
        ? withVerdict(state, 'interrupted')
        : state;
    case 'failed':
      return afterFailure(state, event.problem);
    case 'folder_problem':
      return withRecord(state, { problem: event.problem });
    case 'hold_began':
      return { ...withoutProblem(state, 'chore'), held: true };
    case 'hold_ended':
      return { ...state, held: false };
    case 'folder_changed':
      return withoutProblem(state, 'folder-gone');
    case 'problem_cleared':
      return withRecord(state, { problem: null });
    case 'folder_trusted':
      return {
        ...withRecord(state, { problem: null, awaitTrust: undefined }),
        // An older record has no such list.
        queue: state.queue.map((item) =>
          (record.awaitTrust?.includes(item.id) ?? true) && item.paused === 'failed'
            ? { ...item, paused: null }
            : item,
        ),
      };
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
