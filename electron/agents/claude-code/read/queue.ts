import type { UserRow } from '../../../api/model/session.ts';
import { asTime, type JsonObject } from '../../../base/json.ts';
import { typedPart } from '../../kit/preface.ts';
import { queuedIdOf } from '../message-ids.ts';
import { classify } from './input.ts';

/**
 * Prompts typed while Claude Code worked. Some versions pass one to the model mid-turn and leave no trace
 * of it but the queue's own log, which often does not say which entry an operation took.
 */
export class PromptQueue {
  private waiting: UserRow[] = [];
  /** Taken into the running turn, with no record of their own so far. */
  private taken: UserRow[] = [];
  /** Shown without a record of their own. One may still follow, since records are written late. */
  private shown: UserRow[] = [];
  /** What has left the queue to start the next turn. Undefined if nothing has, not even a notification. */
  private dequeued: UserRow[] | undefined;
  private count = 0;

  /** What no row holds yet. */
  get pending(): UserRow[] {
    return [...this.taken, ...this.waiting];
  }

  /** Returns whether the operation is known. Typed prompts leave the queue ahead of notifications. */
  note({ operation, content, timestamp, reason }: JsonObject): boolean {
    const input = classify({}, content);
    const named = content === undefined ? undefined : input.kind === 'typed' ? input.text : '';
    const take = (fits: (text: string) => boolean): UserRow[] => {
      const index = this.waiting.findIndex(({ text }) => (named === undefined ? fits(text) : text === named));
      return index === -1 ? [] : this.waiting.splice(index, 1);
    };
    if (operation === 'enqueue') {
      // One with a preface is ours, and has a record of its own once it is delivered.
      if (named && typedPart(named) === named)
        this.waiting.push({ kind: 'user', id: `queued-${this.count++}`, at: asTime(timestamp), text: named });
    } else if (operation === 'dequeue') {
      this.dequeued = [...(this.dequeued ?? []), ...take(() => true)];
    } else if (operation === 'remove') {
      // A slash command waits for the turn's end.
      const removed = take((text) => !text.startsWith('/'));
      if (reason !== 'cleared_on_cancel') this.taken.push(...removed);
    } else if (operation === 'popAll') this.waiting = [];
    else if (operation === 'popOne') take(() => true);
    else return false;
    return true;
  }

  /** The model is replying, so it has seen these. */
  delivered(replyId: string): UserRow[] {
    const rows = this.taken
      .splice(0)
      .map((row, index) => ({ ...row, id: queuedIdOf(replyId, index), midTurn: true }));
    this.shown.push(...rows);
    return rows;
  }

  /** A mid-turn prompt has a record of its own. Returns whether it is shown already. */
  recorded(text: string): boolean {
    const holder = [this.taken, this.waiting, this.shown].find((rows) =>
      rows.some((row) => row.text === text),
    );
    holder?.splice(
      holder.findIndex((row) => row.text === text),
      1,
    );
    return holder === this.shown;
  }

  /** We give it one message at a time, so any other that seems to wait was left by a process that was killed. */
  clear(): void {
    this.waiting = [];
    this.taken = [];
  }

  /** A prompt follows a turn that was cut short. Returns those that it overtook, which no process has any more. */
  overtakenBy(text: string): UserRow[] {
    const all = [...this.taken, ...(this.dequeued ?? []), ...this.waiting];
    const isSent = (row: UserRow): boolean => `\n${text}\n`.includes(`\n${row.text}\n`);
    const place = this.dequeued ? all.findLastIndex(isSent) : -1;
    const overtaken = (place === -1 ? all : all.slice(0, place)).filter((row) => !isSent(row));
    if (overtaken.length > 0) this.clear();
    return overtaken;
  }

  /** It may have come from the queue, where its text was spelled otherwise. */
  commandStarted(): void {
    this.dequeued &&= [];
  }

  /** A prompt starts a turn. Unless it came from the queue, the queue was emptied. */
  turnStarted(text: string): void {
    if (!this.dequeued) this.waiting = [];
    this.taken = this.taken.filter((row) => !text.includes(row.text));
    this.shown = [];
    this.dequeued = undefined;
  }
}
