// What a Pickle's own run is doing, as a pure function of its events.
import type { RunEvent } from '../../agents/runner.ts';
import type { Question, RetryNotice } from '../../api/model/pickle.ts';

export interface Activity {
  /** `ending`: the agent has finished, and its file is yet to be read. */
  turn: 'none' | 'running' | 'ending';
  /** `requested` lasts from the person's request to the agent's start. */
  compaction: 'none' | 'requested' | 'running' | 'ending';
  aborted: boolean;
  /** Why the last turn failed, as the agent told it. */
  error?: string;
  questions: readonly Question[];
  retrying: RetryNotice | null;
  asksTrust: boolean;
  statusLines: Readonly<Record<string, readonly string[]>>;
}

export const AT_REST: Activity = {
  turn: 'none',
  compaction: 'none',
  aborted: false,
  questions: [],
  retrying: null,
  asksTrust: false,
  statusLines: {},
};

export type ActivityEvent =
  RunEvent | { type: 'compaction_requested' | 'compaction_request_over' | 'trust_decided' | 'run_gone' };

export function advance(activity: Activity, event: ActivityEvent): Activity {
  switch (event.type) {
    case 'turn_started':
      return { ...activity, turn: 'running', aborted: false, retrying: null };
    case 'turn_ended':
      return { ...activity, turn: 'ending', aborted: event.aborted, error: event.error, retrying: null };
    case 'retrying':
      return { ...activity, retrying: event.notice };
    case 'compaction_requested':
      return { ...activity, compaction: 'requested' };
    case 'compaction_request_over':
      return activity.compaction === 'requested' ? { ...activity, compaction: 'none' } : activity;
    case 'compaction_started':
      return { ...activity, compaction: 'running' };
    case 'compaction_ended':
      return { ...activity, compaction: 'ending' };
    case 'question':
      return { ...activity, questions: [...activity.questions, event.question] };
    case 'question_closed':
      return { ...activity, questions: activity.questions.filter(({ id }) => id !== event.id) };
    case 'status_lines':
      return { ...activity, statusLines: { ...activity.statusLines, [event.key]: event.lines } };
    case 'asks_trust':
    case 'trust_decided':
      return { ...activity, asksTrust: event.type === 'asks_trust' };
    case 'run_gone': {
      const compaction = activity.compaction === 'requested' ? 'requested' : 'none';
      return { ...AT_REST, compaction, asksTrust: activity.asksTrust };
    }
    default:
      return activity;
  }
}
