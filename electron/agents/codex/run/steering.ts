import { asObject } from '../../../base/json.ts';
import type { Prompt } from '../../runner.ts';
import type { Message } from './server.ts';

const NOT_TOOLS: unknown[] = ['userMessage', 'hookPrompt', 'reasoning', 'contextCompaction'];

/**
 * Codex cannot give a steering message back, and reads one only between the model's responses. So it waits here,
 * where it can still be edited, until a tool is called. If the turn ends first, it begins the next one.
 */
export class Steering {
  private waiting: Prompt | undefined;
  private isHandedOver = false;
  private model: 'thinking' | 'answering' | 'calling' = 'thinking';

  constructor(private readonly send: (prompt: Prompt) => Promise<unknown>) {}

  get isWaiting(): boolean {
    return this.waiting !== undefined;
  }

  hold(prompt: Prompt): void {
    this.waiting = prompt;
    this.isHandedOver = false;
    if (this.model === 'calling') this.handOver();
  }

  /** False when Codex has it. */
  recall(): boolean {
    this.waiting = undefined;
    return !this.isHandedOver;
  }

  take({ method, params }: Message): void {
    const { type } = asObject(params.item);
    if (method === 'turn/completed') {
      this.model = 'thinking';
      this.isHandedOver = false;
    } else if (method === 'thread/tokenUsage/updated') {
      // A response has ended. Without an answer in it, it called a tool that has no item, so another follows.
      if (this.model !== 'answering') this.handOver();
      this.model = 'thinking';
    } else if (method === 'item/started' && (type === 'agentMessage' || type === 'plan')) {
      this.model = 'answering';
    } else if (
      method === 'item/commandExecution/terminalInteraction' ||
      (method === 'item/started' && !NOT_TOOLS.includes(type))
    ) {
      this.model = 'calling';
      this.handOver();
    }
  }

  private handOver(): void {
    const { waiting } = this;
    if (waiting?.mode !== 'steer') return;
    this.waiting = undefined;
    this.isHandedOver = true;
    // It is still in the queue, which sends it again once the turn is over.
    this.send(waiting).catch(() => (this.isHandedOver = false));
  }
}
