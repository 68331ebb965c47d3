import { asObject } from '../../../base/json.ts';
import type { Message, Server } from './server.ts';

/** A subagent is a thread of its own, which goes on when its parent's turn ends or is interrupted. */
export class Subagents {
  private readonly threads = new Set<unknown>();
  private readonly turns = new Map<unknown, { turnId: unknown; ended: PromiseWithResolvers<void> }>();
  private areStopped = false;

  constructor(private readonly server: Server) {}

  get areAtWork(): boolean {
    return this.turns.size > 0;
  }

  /** A notification from any thread but the Pickle's own. */
  take({ method, params: { threadId, turn } }: Message): void {
    if (method === 'turn/started') {
      this.threads.add(threadId);
      this.turns.set(threadId, { turnId: asObject(turn).id, ended: Promise.withResolvers() });
      // One that was spawned just before the stop begins after it.
      if (this.areStopped) void this.stopOne(threadId);
    } else if (method === 'turn/completed' || method === 'thread/closed') {
      this.turns.get(threadId)?.ended.resolve();
      this.turns.delete(threadId);
    }
  }

  /** With their commands, and until `allow`. */
  async stop(): Promise<void> {
    this.areStopped = true;
    await Promise.all([...this.threads].map((threadId) => this.stopOne(threadId)));
  }

  allow(): void {
    this.areStopped = false;
  }

  /** Either call is refused for one that has just ended or been closed. */
  private async stopOne(threadId: unknown): Promise<void> {
    const turn = this.turns.get(threadId);
    if (turn) {
      const interrupted = this.server.call('turn/interrupt', { threadId, turnId: turn.turnId });
      await interrupted.then(() => turn.ended.promise).catch(() => undefined);
    }
    await this.server.call('thread/backgroundTerminals/clean', { threadId }).catch(() => undefined);
  }
}
