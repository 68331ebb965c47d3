import type { JsonAgentSessionEvent } from '@earendil-works/pi-coding-agent';
import { phrase, Refusal, say, verbatim } from '../api/language.ts';
import { isLoginFailure, problemOf } from './problems.ts';
import type { PickleState } from './state.ts';
import type { Alert } from './surroundings.ts';

/** What follows when a turn or a compaction ends: the status, the queue, and the one alert. */
export class Outcomes {
  private pending: Omit<Alert, 'pickle'> | undefined;

  constructor(private readonly state: PickleState) {}

  /** The turn has settled and the file has been read. Throws if Pi could not write all of it. */
  turnEnded(): void {
    const { state } = this;
    const { aborted } = state.activity;
    const unwritten = state.live.drain();
    state.happen({ type: 'turn_read' });
    for (const row of unwritten.flat())
      if (row.kind === 'assistant') state.note('assistant', verbatim(row.text));
    if (unwritten.length && !aborted) {
      const { lastError } = state.live;
      throw lastError
        ? new Error(lastError)
        : new Refusal('Pi could not write its reply to the session file.');
    }

    const ending = state.transcript?.ending;
    if (aborted) {
      state.conclude('stopped');
      this.pending = undefined;
      // Our own Stop has paused what was waiting; what was typed since then is meant to run.
      if (state.interruptions === 0) state.pauseQueue('stopped');
    } else if (ending === 'failed' && isLoginFailure(state.answer)) {
      this.failed(state.answer, true);
    } else if (ending === 'failed' || ending === 'limited') {
      // The next message would most likely fail the same way.
      state.pauseQueue('failed');
      this.pending = { kind: 'failed', text: state.answer };
    } else {
      if (ending === 'open') state.conclude('completed');
      this.pending = { kind: 'completed', text: state.answer };
    }
  }

  compactionEnded({
    result,
    errorMessage,
  }: Extract<JsonAgentSessionEvent, { type: 'compaction_end' }>): void {
    const { state } = this;
    const row = state.transcript?.rows.findLast(({ kind }) => kind === 'compaction');
    if (row && result?.estimatedTokensAfter !== undefined)
      state.annotations.setTokensAfter(row.id, result.estimatedTokensAfter);
    if (result && state.transcript?.ending !== 'open') state.remember({ verdict: null });
    if (errorMessage?.includes('Nothing to compact')) {
      state.note('system', phrase('There is nothing to compact yet: the conversation is still short.'));
    } else if (errorMessage?.includes('Already compacted')) {
      state.note('system', phrase('The conversation is already compacted.'));
    } else if (errorMessage) {
      state.note('error', verbatim(errorMessage));
    }
    state.happen({ type: 'compaction_read' });
  }

  /** Nothing more can be delivered until the person has done something. */
  failed(error: unknown, midTurn: boolean): void {
    const { state } = this;
    const problem = { ...problemOf(error), midTurn };
    const crashed = problem.kind === 'crashed';
    state.pauseQueue(crashed ? 'interrupted' : 'failed');
    state.remember({ problem });
    state.conclude(crashed ? 'interrupted' : 'failed');
    this.pending = { kind: 'failed', text: say(problem.phrase) };
    if (problem.kind === 'no-model') state.around.loginMissing();
  }

  cancelAlert(): void {
    this.pending = undefined;
  }

  /** Called once the Pickle is at rest with nothing left to deliver, so that a whole run makes one alert. */
  announce(): void {
    const { state, pending } = this;
    if (!pending) return;
    this.pending = undefined;
    state.remember({ unread: true });
    state.around.alert({ ...pending, pickle: state.summary() });
  }
}
