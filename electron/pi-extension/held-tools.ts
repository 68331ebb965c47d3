// Holds each tool at its start and its end, until the host has saved the files.
import { homedir } from 'node:os';
import type { ExtensionAPI, ExtensionContext } from '@earendil-works/pi-coding-agent';
import { type HeldTool, TOOL_STATUS } from '../agents/pi/run/bridge.ts';

/** Returns the way to let one go on. */
export function holdTools(pi: ExtensionAPI): (ticket: number) => void {
  const waiting = new Map<number, () => void>();
  let tickets = 0;

  const hold = ({ ui, signal }: ExtensionContext, tool: Omit<HeldTool, 'ticket'>): Promise<void> =>
    new Promise((resolve) => {
      const ticket = tickets++;
      const proceed = (): void => {
        waiting.delete(ticket);
        signal?.removeEventListener('abort', proceed);
        resolve();
      };
      waiting.set(ticket, proceed);
      signal?.addEventListener('abort', proceed);
      if (signal?.aborted) proceed();
      else ui.setStatus(TOOL_STATUS, JSON.stringify({ ...tool, ticket }));
    });

  pi.on('tool_call', ({ toolCallId, toolName, input }, context) => {
    const { path, command } = input as Record<string, unknown>;
    // As Pi's own tools read a path.
    const file = typeof path === 'string' ? path.replace(/^@/, '').replace(/^~(?=\/)/, homedir) : undefined;
    return hold(context, {
      callId: toolCallId,
      call: { name: toolName, arguments: { path: file, command } },
    });
  });
  pi.on('tool_result', ({ toolCallId }, context) => hold(context, { callId: toolCallId }));
  return (ticket) => waiting.get(ticket)?.();
}
