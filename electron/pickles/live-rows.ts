import { replyFacts, textOf } from '../agents/pi/read/entries.ts';
import { parseComposer } from '../api/model/draft.ts';
import type { ActionRow, Row } from '../api/model/session.ts';
import { asObject, type JsonObject } from '../base/json.ts';
import { clip } from '../agents/kit/rows.ts';
import type { PiEvent } from '../agents/pi/run/process.ts';

interface Reply {
  /** The message's `timestamp`, by which its entry is recognised in the file. */
  stamp: number;
  blocks: JsonObject[];
  finished: boolean;
}

/** For a `!command` or a slash command that the person typed. */
export function commandRow(id: string, typed: string): ActionRow {
  const parsed = parseComposer(typed);
  const shell = parsed.kind === 'shell' ? parsed : undefined;
  return {
    kind: 'action',
    id,
    at: Date.now(),
    action: 'command',
    tool: 'bash',
    command: shell?.command ?? typed,
    outcome: 'running',
    byPerson: shell?.hidden ? 'private' : 'shared',
  };
}

/** What Pi is streaming: a temporary tail that the file's entries replace. */
export class LiveRows {
  /** The last error that Pi put in a reply, which may be that it could not write one. */
  lastError: string | undefined;
  private replies: Reply[] = [];
  private readonly outputs = new Map<string, string>();
  private shell: ActionRow | null = null;

  take(event: PiEvent): void {
    const reply = this.replies.at(-1);
    if (event.type === 'message_start' && event.message.role === 'assistant') {
      this.replies.push({ stamp: event.message.timestamp, blocks: [], finished: false });
    } else if (event.type === 'message_update' && reply) {
      const update = event.assistantMessageEvent;
      if (update.type === 'toolcall_start')
        reply.blocks[update.contentIndex] = { type: 'toolCall', name: update.toolName };
      if (update.type === 'text_delta' || update.type === 'thinking_delta') {
        const type = update.type === 'text_delta' ? 'text' : 'thinking';
        const text = textOf(reply.blocks[update.contentIndex]?.[type]) + update.delta;
        reply.blocks[update.contentIndex] = { type, [type]: text };
      }
    } else if (event.type === 'message_end' && event.message.role === 'assistant') {
      this.lastError = event.message.errorMessage;
      if (reply)
        Object.assign(reply, {
          stamp: event.message.timestamp,
          blocks: event.message.content,
          finished: true,
        });
    } else if (event.type === 'tool_execution_update') {
      this.outputs.set(event.toolCallId, clip(textOf(asObject(event.partialResult).content)));
    } else if (event.type === 'bash_execution_update' && this.shell) {
      this.shell = { ...this.shell, output: clip((this.shell.output ?? '') + event.delta) };
    }
  }

  startShell(row: ActionRow): void {
    this.shell = row;
  }

  endShell(): void {
    this.shell = null;
  }

  /** Forgets the replies that the file now holds. */
  written(lastReplyStamp: number): void {
    this.replies = this.replies.filter(({ stamp }) => stamp > lastReplyStamp);
  }

  /** Ends the turn, and returns the replies that Pi finished but did not write. */
  drain(): Row[][] {
    const unwritten = this.replies.filter(({ finished }) => finished).map((reply) => this.rowsOf(reply));
    this.replies = [];
    this.outputs.clear();
    return unwritten;
  }

  outputOf(callId: string): string | undefined {
    return this.outputs.get(callId);
  }

  rows(): Row[] {
    return [...this.replies.flatMap((reply) => this.rowsOf(reply)), ...(this.shell ? [this.shell] : [])];
  }

  private rowsOf({ stamp, blocks }: Reply): Row[] {
    return replyFacts({ content: blocks }, { id: `live-${stamp}`, at: stamp, cwd: null }).rows;
  }
}
