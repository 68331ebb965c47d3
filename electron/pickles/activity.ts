// What our own Pi is doing, as a pure function of its events.
import type { Question, RetryNotice } from '../api/model/pickle.ts';
import type { Ending, Status } from '../api/model/session.ts';
import { inert } from '../api/wording/words.ts';
import { TRUST_STATUS } from '../agents/pi/run/bridge.ts';
import type { PiEvent } from '../agents/pi/run/process.ts';

export interface Activity {
  /** `settling`: Pi has finished, and its file is yet to be read. */
  turn: 'none' | 'running' | 'settling';
  /** `requested` lasts from the person's request to Pi's start. */
  compaction: 'none' | 'requested' | 'running' | 'settling';
  aborted: boolean;
  questions: readonly Question[];
  retrying: RetryNotice | null;
  asksTrust: boolean;
  extensionLines: Readonly<Record<string, readonly string[]>>;
}

export const AT_REST: Activity = {
  turn: 'none',
  compaction: 'none',
  aborted: false,
  questions: [],
  retrying: null,
  asksTrust: false,
  extensionLines: {},
};

export type Happening =
  | PiEvent
  | {
      type:
        | 'compaction_requested'
        | 'compaction_read'
        | 'compaction_refused'
        | 'turn_read'
        | 'trust_decided'
        | 'pi_gone';
    }
  | { type: 'question_closed'; id: string };

/** Extensions pass numbers and errors where text is meant. */
export function shown(value: unknown): string {
  return inert(typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value));
}

function afterRequest(
  activity: Activity,
  request: Extract<PiEvent, { type: 'extension_ui_request' }>,
): Activity {
  const withLines = (key: string, lines: string[] = []): Activity => ({
    ...activity,
    extensionLines: { ...activity.extensionLines, [key]: lines.map(shown) },
  });
  const asking = (question: Omit<Question, 'id'>): Activity => ({
    ...activity,
    questions: [...activity.questions, { id: request.id, ...question, title: shown(question.title) }],
  });
  switch (request.method) {
    case 'select':
      return asking({ kind: 'select', title: request.title, options: request.options.map(String) });
    case 'confirm':
      return asking({ kind: 'confirm', title: request.title, message: shown(request.message) });
    case 'input':
      return asking({ kind: 'input', title: request.title, placeholder: request.placeholder });
    case 'editor':
      return asking({ kind: 'editor', title: request.title, prefill: request.prefill });
    case 'setStatus':
      if (request.statusKey === TRUST_STATUS) return { ...activity, asksTrust: true };
      return withLines(`status:${request.statusKey}`, request.statusText ? [request.statusText] : []);
    case 'setWidget':
      return withLines(`widget:${request.widgetKey}`, request.widgetLines);
    default:
      return activity;
  }
}

export function advance(activity: Activity, happening: Happening): Activity {
  switch (happening.type) {
    case 'agent_start':
      return { ...activity, turn: 'running', aborted: false, retrying: null };
    case 'agent_settled':
      return { ...activity, turn: 'settling', aborted: happening.aborted, retrying: null };
    case 'turn_read':
      return activity.turn === 'settling' ? { ...activity, turn: 'none' } : activity;
    case 'compaction_requested':
      return { ...activity, compaction: 'requested' };
    case 'compaction_start':
      return { ...activity, compaction: 'running' };
    case 'compaction_end':
      return { ...activity, compaction: 'settling' };
    case 'compaction_read':
      return activity.compaction === 'settling' ? { ...activity, compaction: 'none' } : activity;
    case 'compaction_refused':
      return activity.compaction === 'requested' ? { ...activity, compaction: 'none' } : activity;
    case 'auto_retry_start': {
      const { attempt, maxAttempts, errorMessage: cause } = happening;
      return { ...activity, retrying: { attempt, maxAttempts, cause } };
    }
    case 'extension_ui_request':
      return afterRequest(activity, happening);
    case 'question_closed':
      return { ...activity, questions: activity.questions.filter(({ id }) => id !== happening.id) };
    case 'pi_gone': {
      const compaction = activity.compaction === 'requested' ? 'requested' : 'none';
      return { ...AT_REST, compaction, asksTrust: activity.asksTrust };
    }
    case 'trust_decided':
      return { ...activity, asksTrust: false };
    default:
      return activity;
  }
}

export interface StatusFacts {
  activity: Activity;
  /** A message is on its way to Pi, or is about to be. */
  delivering: boolean;
  elsewhere: boolean;
  /** What we know of the last turn beyond its file. */
  verdict: Status | null;
  ending: Ending;
}

export function statusOf({ activity, delivering, elsewhere, verdict, ending }: StatusFacts): Status {
  if (activity.questions.length) return 'waiting';
  if (activity.compaction !== 'none') return 'compacting';
  if (activity.turn !== 'none' || delivering || elsewhere) return 'running';
  if (verdict) return verdict;
  if (ending === 'empty') return 'idle';
  return ending === 'open' ? 'interrupted' : ending;
}
