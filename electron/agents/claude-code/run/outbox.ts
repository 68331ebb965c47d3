import { Refusal } from '../../../api/language.ts';
import type { Disposition, Prompt, RunExit } from '../../runner.ts';
import { messageIdsOf } from '../message-ids.ts';
import { type ClaudeProcess, NAME } from './process.ts';

export type Message = Pick<Prompt, 'id' | 'text' | 'images'>;

interface Sent extends PromiseWithResolvers<Disposition> {
  id: string;
  isSlashCommand: boolean;
  /** It was sent into a running turn, and can be taken back until it starts. */
  waits: boolean;
  hasStarted: boolean;
}

/** The messages that we have given one process, and what became of the last. */
export class Outbox {
  /** What it last said by way of explanation, such as why a hook blocked a message. */
  remark = '';
  private readonly used = new Set<string>();
  private last: Sent | undefined;
  private exit: RunExit | undefined;

  constructor(private readonly process: ClaudeProcess) {
    void process.child.exited.then((exit) => {
      this.exit = exit;
      this.last?.reject(exit);
    });
  }

  hasSent(messageId: string): boolean {
    return this.used.has(messageId);
  }

  /** Undefined when this process has seen every id of the item. */
  idFor(itemId: string): string | undefined {
    return messageIdsOf(itemId).find((id) => !this.used.has(id));
  }

  send({ id: itemId, text, images }: Message, waits: boolean): Promise<Disposition> {
    if (this.exit) return Promise.reject(this.exit);
    const id = this.idFor(itemId) ?? itemId;
    const pictures = images.map(({ mimeType, data }) => ({
      type: 'image',
      source: { type: 'base64', media_type: mimeType, data },
    }));
    const content = images.length > 0 ? [...pictures, ...(text ? [{ type: 'text', text }] : [])] : text;
    this.process.child.write({ type: 'user', uuid: id, message: { role: 'user', content } });
    this.used.add(id);
    this.remark = '';
    this.last = {
      ...Promise.withResolvers(),
      id,
      isSlashCommand: text.startsWith('/'),
      waits,
      hasStarted: false,
    };
    return this.last.promise;
  }

  async recall(): Promise<boolean> {
    if (!this.last || this.last.hasStarted) return false;
    const { cancelled } = await this.process.request('cancel_async_message', { message_uuid: this.last.id });
    return cancelled === true;
  }

  /** Takes a `command_lifecycle` event. */
  advance(messageId: unknown, state: unknown): void {
    const { last } = this;
    if (!last || last.id !== messageId) return;
    if (state === 'started') last.hasStarted = true;
    else if (state === 'queued') {
      if (last.waits) last.resolve('queued');
    } else if (state === 'cancelled') last.resolve('queued');
    // It is over. Unless it has been answered for by now, the model was never asked.
    else if (last.isSlashCommand) last.resolve('handled');
    else
      last.reject(
        new Refusal('{{agent}} did not take the message: {{cause}}', {
          agent: NAME,
          cause: this.remark || '?',
        }),
      );
  }

  modelAsked(): void {
    if (this.last?.hasStarted) this.last.resolve('started');
  }
}
