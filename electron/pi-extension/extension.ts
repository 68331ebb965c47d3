// Runs inside every driven Pi, for the few things that RPC mode cannot do.
import type * as Pi from '@earendil-works/pi-coding-agent';
import type { ExtensionAPI, ExtensionCommandContext } from '@earendil-works/pi-coding-agent';
import {
  BRANCH_MARK,
  type Receipt,
  RECEIPT_FIELD,
  REWIND_MARK,
  SHELL_MARK,
} from '../agents/pi/read/marks.ts';
import { keepCheckpoints } from './checkpoints.ts';
import {
  BRIDGE_COMMAND,
  IN_TERMINAL,
  type BridgeOperation,
  ROLE_VARIABLE,
  TRUST_STATUS,
} from '../agents/pi/run/bridge.ts';
import { followCard, giveParents } from './follow-card.ts';
import { holdTools } from './held-tools.ts';
import { registerPickyTools } from './picky-tools.ts';

type Expected = Extract<BridgeOperation, { op: 'expect' }> & { since: number };

async function move(
  pi: ExtensionAPI,
  context: ExtensionCommandContext,
  op: 'rewind' | 'switch',
  target: string,
): Promise<void> {
  const leaf = context.sessionManager.getLeafEntry();
  // Pi cannot return to a tip that is a prompt: it would go to the entry before it.
  if (leaf?.type === 'custom_message' || (leaf?.type === 'message' && leaf.message.role === 'user'))
    pi.appendEntry(BRANCH_MARK);
  const left = context.sessionManager.getLeafId();
  const { cancelled } = await context.navigateTree(target, { summarize: false });
  if (cancelled) throw new Error('A Pi extension cancelled the move.');
  if (op === 'rewind') pi.appendEntry(REWIND_MARK, { left });
  else pi.appendEntry(BRANCH_MARK);
}

async function relink(
  pi: ExtensionAPI,
  context: ExtensionCommandContext,
  { parents, leaf }: Extract<BridgeOperation, { op: 'relink' }>,
): Promise<void> {
  giveParents(context, parents);
  if (context.sessionManager.getLeafId() !== leaf) await move(pi, context, 'switch', leaf);
}

/** Writes the queue item's id into the message that it becomes. Returns the way to announce the next item. */
function stampReceipts(pi: ExtensionAPI): (next: Expected) => void {
  let expected: Expected | undefined;
  const sentByExtensions = new Set<string>();

  pi.on('input', ({ source, text }) => {
    if (source === 'extension') sentByExtensions.add(text);
  });
  pi.on('message_end', ({ message }) => {
    if (message.role !== 'user') return undefined;
    const first =
      typeof message.content === 'string'
        ? message.content
        : message.content.find((part) => part.type === 'text')?.text;
    if (sentByExtensions.delete(first ?? '') || !expected || message.timestamp < expected.since)
      return undefined;
    const { id, typed, automatic } = expected;
    const receipt: Receipt = { id, ...(typed !== first && { typed }), ...(automatic && { automatic }) };
    expected = undefined;
    return { message: { ...message, [RECEIPT_FIELD]: receipt } };
  });
  return (next) => {
    expected = next;
  };
}

/** In the system prompt of every request, which no compaction touches. Returns the way to change it. */
function keepStandingNote(pi: ExtensionAPI): (note: string) => void {
  let note = '';
  pi.on('context_with_system', ({ messages: [first, ...rest] }) =>
    note && first?.role === 'system'
      ? { messages: [{ ...first, sections: { ...first.sections, pinned: note } }, ...rest] }
      : undefined,
  );
  return (next) => {
    note = next;
  };
}

export function extend(
  pi: ExtensionAPI,
  { getAgentDir, hasTrustRequiringProjectResources, ProjectTrustStore }: typeof Pi,
): void {
  if (IN_TERMINAL in globalThis) {
    followCard(pi);
    return;
  }
  const expect = stampReceipts(pi);
  if (process.env[ROLE_VARIABLE] === 'main') registerPickyTools(pi);
  keepCheckpoints(pi);
  const proceed = holdTools(pi);
  const setStandingNote = keepStandingNote(pi);
  const trustStore = new ProjectTrustStore(getAgentDir());

  pi.on('session_start', (_event, context) => {
    const skipped = hasTrustRequiringProjectResources(context.cwd) && !context.isProjectTrusted();
    const undecided =
      skipped && trustStore.get(context.cwd) === null && pi.getSettings().defaultProjectTrust !== 'never';
    if (undecided) context.ui.setStatus(TRUST_STATUS, 'undecided');
  });

  pi.registerCommand(BRIDGE_COMMAND, {
    description: 'Used by Pickle HUD',
    handler: async (argument, context) => {
      const operation = JSON.parse(argument) as BridgeOperation;
      switch (operation.op) {
        case 'expect':
          expect({ ...operation, since: Date.now() });
          break;
        case 'shell':
          pi.appendEntry(SHELL_MARK, { id: operation.id });
          break;
        case 'rewind':
        case 'switch':
          await move(pi, context, operation.op, operation.target);
          break;
        case 'proceed':
          proceed(operation.ticket);
          break;
        case 'standing':
          setStandingNote(operation.note);
          break;
        case 'relink':
          await relink(pi, context, operation);
          break;
        case 'retry': {
          const content =
            'The previous attempt ended early. Carry on with the request from where it stopped.';
          pi.sendMessage({ customType: 'pickle-hud.retry', content, display: false }, { triggerTurn: true });
          break;
        }
        case 'trust':
          trustStore.set(context.cwd, operation.trusted);
      }
    },
  });
}
