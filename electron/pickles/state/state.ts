// Everything that is true of one Pickle now, and what follows from it.
import { NO_USAGE } from '../../agents/kit/rows.ts';
import { isBusy } from '../../api/model/availability.ts';
import type { SessionSummary } from '../../api/model/catalog.ts';
import type { EditConflict, Problem } from '../../api/model/pickle.ts';
import type { Row, Status, Transcript, Usage } from '../../api/model/session.ts';
import { currentSegment, type PickleRecord } from '../../store/pickles.ts';
import { headOf, type Queue } from '../queue/queue.ts';
import type { Alert } from '../services.ts';
import { type Activity, AT_REST } from './activity.ts';

/** What we hear of a session that another program runs. */
export interface Sighting {
  /** As the catalog last announced it. */
  session: SessionSummary | null;
  /** Its agent's hook says that it is waiting for permission, which its file cannot. */
  awaitsPermission: boolean;
  gone: boolean;
  unreadable: Problem | null;
}

/** What the segments before the current one add. */
export interface Earlier {
  rows: readonly Row[];
  receipts: Readonly<Record<string, string>>;
  /** Of the sessions other than the current one. */
  usage: Usage;
  cost: number;
  /** The last of them `leavesWork`. */
  leftWork: boolean;
}

export const NOTHING_EARLIER: Earlier = { rows: [], receipts: {}, usage: NO_USAGE, cost: 0, leftWork: false };

export type PickleState = Readonly<{
  record: PickleRecord;
  queue: Queue;
  activity: Activity;
  /** The current segment's. Null while there is no file, or while no card needs a watched one's rows. */
  transcript: Transcript | null;
  earlier: Earlier;
  /** Of every segment. */
  rows: readonly Row[];
  contextTokens: number | null;
  /** A driven Pickle's file has been looked at. */
  loaded: boolean;
  /** The queue item that the run has been given and has not yet written. `asSteer`, it waits in a running turn. */
  sending: { id: string; asSteer: boolean } | null;
  /** Messages wait for a command that we run in its folder. */
  held: boolean;
  /** Stops and rewinds under way. */
  interruptions: number;
  /** Another program is in the middle of a driven Pickle's turn. */
  elsewhere: boolean;
  /** Held until the queue is empty, so that a whole run of turns makes one. */
  alert: Omit<Alert, 'pickle'> | null;
  sighting: Sighting;
  gitBranch: string | null;
  conflicts: EditConflict[];
  /** When this host last saw a turn begin, wait or end. */
  changedAt?: number;
}>;

export function initialState(record: PickleRecord, queue: Queue): PickleState {
  return {
    record,
    queue,
    activity: AT_REST,
    transcript: null,
    earlier: NOTHING_EARLIER,
    rows: [],
    contextTokens: null,
    loaded: false,
    sending: null,
    held: false,
    interruptions: 0,
    elsewhere: false,
    alert: null,
    sighting: { session: null, awaitsPermission: false, gone: false, unreadable: null },
    gitBranch: null,
    conflicts: [],
  };
}

export function turnEntryOf({ transcript }: PickleState): string | null {
  return transcript?.driving?.turnEntry ?? null;
}

/** Our queue items that have arrived, with the row that each became. */
export function receiptsOf({ earlier, transcript, record }: PickleState): Record<string, string> {
  return { ...earlier.receipts, ...transcript?.driving?.receipts, ...record.matched };
}

/** What we know of the last turn beyond its file. */
export function verdictOf(state: PickleState): Status | null {
  const { verdict } = state.record;
  return verdict?.entry === turnEntryOf(state) ? verdict.status : null;
}

/** A driven Pickle's session was there once, and is not now. It may yet be put back. */
export function missesFile({ record, loaded, transcript }: PickleState): boolean {
  return loaded && !transcript && currentSegment(record).written;
}

/** Our own run has work in hand. */
export function isWorking({ activity: { turn, compaction, questions }, sending }: PickleState): boolean {
  return turn !== 'none' || compaction !== 'none' || questions.length > 0 || sending !== null;
}

function watchedStatus({ record, sighting }: PickleState): Status {
  const last = record.lastSeen?.status ?? 'idle';
  // Until the catalog says so, nothing shows that it still runs.
  const status = sighting.session?.status ?? (isBusy(last) ? 'interrupted' : last);
  return status === 'running' && sighting.awaitsPermission ? 'waiting' : status;
}

export function statusOf(state: PickleState): Status {
  const { record, activity, transcript } = state;
  if (activity.questions.length > 0) return 'waiting';
  if (!record.driven) return watchedStatus(state);
  const delivering = state.sending !== null || headOf(state.queue) !== undefined;
  if (activity.compaction !== 'none') return 'compacting';
  if (activity.turn !== 'none' || delivering || state.elsewhere || state.held) return 'running';
  if (!state.loaded) return record.working ? 'interrupted' : (record.lastSeen?.status ?? 'idle');
  const ending = transcript?.ending ?? 'empty';
  return verdictOf(state) ?? (ending === 'empty' ? 'idle' : ending === 'open' ? 'interrupted' : ending);
}

export function lastPromptIsTakenBack(transcript: Transcript | null): boolean {
  const prompt = transcript?.rows.findLast((row) => row.kind === 'user');
  return prompt?.takenBack === true;
}

/** Its last turn is one for another agent to take up. */
export function leavesWork(transcript: Transcript | null): boolean {
  return transcript?.ending !== 'completed' && !lastPromptIsTakenBack(transcript);
}

/** The last turn did not reach its end, so there is something to retry. */
export function isUnfinished({ transcript, record: { problem, driven } }: PickleState): boolean {
  // Its prompt is in the queue again.
  if (lastPromptIsTakenBack(transcript)) return false;
  const ending = transcript?.ending ?? 'empty';
  // Retrying a message that never started must not revive the turn before it.
  return driven && ending !== 'empty' && ending !== 'completed' && (!problem || problem.midTurn === true);
}

/** The last thing that the agent said in the last turn. */
export function answerOf({ transcript }: PickleState): string {
  const row = transcript?.rows.findLast(
    ({ kind }) => kind === 'assistant' || kind === 'error' || kind === 'user',
  );
  return row?.kind === 'assistant' || row?.kind === 'error' ? row.text : '';
}

/** The queue item that may go now. */
export function nextToSend({
  queue,
  activity,
  sending,
  elsewhere,
  interruptions,
  held,
  record,
}: PickleState): Queue[number] | undefined {
  if (sending || elsewhere || held || interruptions > 0 || record.archived || activity.compaction !== 'none')
    return undefined;
  const head = headOf(queue);
  return activity.turn === 'none' || (activity.turn === 'running' && head?.mode === 'steer')
    ? head
    : undefined;
}
