import type { RunEvent } from '../../agents/runner.ts';
import { parseComposer } from '../../api/model/draft.ts';
import type { ActionRow, Row, Transcript } from '../../api/model/session.ts';

type Reply = Extract<RunEvent, { type: 'reply' }>;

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

/** What a run is streaming: a temporary tail that the file's entries replace. */
export class StreamingTail {
  /** The last error that the agent put in a reply, which may be that it could not write one. */
  lastError: string | undefined;
  /** The person's shell command, while it is the item being sent. */
  shell: ActionRow | null = null;
  private readonly replies = new Map<string, Reply>();
  private readonly outputs = new Map<string, string>();

  take(event: RunEvent): void {
    if (event.type === 'tool_output') this.outputs.set(event.callId, event.output);
    if (event.type !== 'reply') return;
    this.replies.set(event.id, event);
    if (event.finished) this.lastError = event.error;
  }

  dropWritten(isWritten: (replyId: string) => boolean): void {
    for (const id of this.replies.keys()) if (isWritten(id)) this.replies.delete(id);
  }

  /** Ends the turn, and returns the replies that the agent finished but did not write. */
  drain(): Row[][] {
    const unwritten = [...this.replies.values()].filter(({ finished }) => finished).map(({ rows }) => rows);
    this.replies.clear();
    this.outputs.clear();
    return unwritten;
  }

  /** Changes `rows`, which the caller has just made. */
  appendTo(rows: Row[], transcript: Transcript | null, sendingId: string | undefined): Row[] {
    const openCalls = transcript?.driving?.openCalls ?? {};
    const { shell } = this;
    for (const { rows: streamed } of this.replies.values()) rows.push(...streamed);
    if (shell && shell.id === sendingId) rows.push(shell);
    for (const [callId, output] of this.outputs) {
      const rowId = openCalls[callId] ?? callId;
      const index = rows.findLastIndex(({ id }) => id === rowId);
      const row = rows[index];
      if (row?.kind === 'action' && row.outcome === 'running') rows[index] = { ...row, output };
    }
    return rows;
  }
}
