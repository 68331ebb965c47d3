import { runnerOf } from '../../agents/registry.ts';
import type { Runner } from '../../agents/runner.ts';
import { type Phrase, Refusal } from '../../api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../api/model/agents.ts';
import { obstacleTo, type PickleAction } from '../../api/model/availability.ts';
import type { Pinned } from '../../api/model/pickle.ts';
import type { Note } from '../../store/notes.ts';
import { currentSegment, type PickleRecord, type Segment } from '../../store/pickles.ts';
import { isSameSession } from '../../store/segments.ts';
import { DraftKeeper } from '../queue/draft-keeper.ts';
import type { PickleServices } from '../services.ts';
import { Annotations } from '../transcript/annotations.ts';
import { pinnedTo, pinTo } from '../transcript/pinned.ts';
import { StreamingTail } from '../transcript/streaming-tail.ts';
import { timed } from './standing.ts';
import { initialState, type PickleState } from './state.ts';
import { type PickleEvent, transition } from './transition.ts';
import { summaryOf } from './views.ts';

/** Runs a write inside a transaction that holds others too. */
export type Transaction = (write: () => void) => void;

/** A point in a conversation. */
export interface Moment {
  at: number;
  rowCount: number;
}

export function refuseIf(obstacle: Phrase | null): void {
  if (obstacle) throw new Refusal(obstacle.text, obstacle.values);
}

/** Holds one Pickle's state, which only an event can change, and keeps the store and the host in step with it. */
export class PickleModel {
  readonly draft: DraftKeeper;
  readonly annotations: Annotations;
  readonly tail = new StreamingTail();
  /** The agents that may be writing a copy of one of its sessions, which no Pickle has yet. */
  readonly copying: AgentId[] = [];
  private current: PickleState;
  private lastMoment = 0;
  private pinnedCache: Pinned | undefined;

  constructor(
    record: PickleRecord,
    readonly services: PickleServices,
  ) {
    this.current = initialState(record, services.store.queue.of(record.id));
    this.draft = new DraftKeeper(services.store, record.id, () => this.announce());
    this.annotations = new Annotations(services.store, record.id);
  }

  get state(): PickleState {
    return this.current;
  }

  get segment(): Segment {
    return currentSegment(this.current.record);
  }

  get agentName(): string {
    return AGENT_NAMES[this.segment.agent];
  }

  /** Only for a Pickle that is driven, or about to be. */
  get runner(): Runner {
    return runnerOf(this.segment.agent);
  }

  get pinned(): Pinned {
    return (this.pinnedCache ??= pinnedTo(this.services.store, this.segment));
  }

  pinnedChanged(): void {
    this.pinnedCache = undefined;
    this.announce();
  }

  /** For what has happened, whether or not it can be stored. */
  apply(event: PickleEvent): void {
    const next = this.after(event);
    const write = this.writeFor(next);
    if (write) this.services.store.writeIfPossible(write);
    this.become(next);
  }

  /** For the person's own changes: nothing changes unless it is on the disk. */
  applyDurably(
    event: PickleEvent,
    within: Transaction = (write) => this.services.store.writeDurably(write),
  ): void {
    const next = this.after(event);
    within(this.writeFor(next) ?? (() => undefined));
    this.become(next);
  }

  async whileCopying<Result>(agent: AgentId, step: () => Promise<Result>): Promise<Result> {
    this.copying.push(agent);
    try {
      return await step();
    } finally {
      this.copying.splice(this.copying.indexOf(agent), 1);
    }
  }

  require(action: PickleAction): void {
    refuseIf(obstacleTo(action, summaryOf(this.current)));
  }

  /** No two have the same time, by which notes are ordered. */
  now(): Moment {
    this.lastMoment = Math.max(Date.now(), this.lastMoment + 1);
    return { at: this.lastMoment, rowCount: this.current.rows.length };
  }

  /** With `since`, it goes before all that has been said from then on. */
  note(kind: Note['kind'], words: Phrase, since?: Moment): void {
    const { rows, sending } = this.current;
    // A command that is run again says the same again.
    const mayRepeat = kind === 'interrupted' || sending !== null || since !== undefined;
    const { at, rowCount } = since ?? this.now();
    this.annotations.add(kind, words, rows.slice(0, rowCount), at, mayRepeat);
    this.announce();
  }

  announce(): void {
    this.services.onChange(this.current.record.id);
  }

  private after(event: PickleEvent): PickleState {
    return timed(this.current, transition(this.current, event), Date.now());
  }

  private become(next: PickleState): void {
    const left = this.current.record.segments.filter(
      (segment) => !next.record.segments.some((kept) => isSameSession(kept, segment)),
    );
    this.current = next;
    if (left.length > 0) this.services.onSessionsLeft(left);
    this.announce();
  }

  private writeFor({ record, queue }: PickleState): (() => void) | undefined {
    const { store } = this.services;
    const before = this.current;
    const recordChanged =
      record !== before.record && JSON.stringify(record) !== JSON.stringify(before.record);
    if (!recordChanged && queue === before.queue) return undefined;
    const sessionChanged = !isSameSession(currentSegment(record), this.segment);
    return () => {
      if (recordChanged) store.pickles.save(record);
      if (sessionChanged) pinTo(store, currentSegment(record), this.pinned);
      if (queue !== before.queue) store.queue.replace(record.id, queue);
    };
  }
}
