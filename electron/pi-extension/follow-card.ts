// For a Pi that the resume command started in a terminal. On its own, Pi reads its session's file only once.
import { existsSync } from 'node:fs';
import type { ExtensionAPI, ExtensionContext, SessionManager } from '@earendil-works/pi-coding-agent';
import { JsonlTail } from '../agents/kit/files/jsonl-tail.ts';
import { PiLog } from '../agents/pi/read/log.ts';
import { BRANCH_MARK } from '../agents/pi/read/marks.ts';
import { t } from '../api/language.ts';

/** Pi follows `parentId` alone, so it would send the model less than the card shows. The file stays as it is. */
export function giveParents({ sessionManager }: ExtensionContext, parents: Record<string, string>): void {
  for (const entry of sessionManager.getEntries()) entry.parentId = parents[entry.id] ?? entry.parentId;
}

export function followCard(pi: ExtensionAPI): void {
  let tail: JsonlTail<PiLog> | undefined;

  // Tells a move that the person made from a Pi that has not seen the card's turns.
  pi.on('session_tree', () => pi.appendEntry(BRANCH_MARK));

  pi.on('input', async (_event, context) => {
    // Extensions are offered only its reading half, and no other way to reload keeps the prompt.
    const session = context.sessionManager as SessionManager;
    const file = session.getSessionFile();
    if (!context.isIdle() || !file || !existsSync(file)) return;
    if (tail?.file !== file) tail = new JsonlTail(file, () => new PiLog());
    const transcript = (await tail.read()).transcript();
    const { leaf, receipts = {}, parents = {}, turnIsOurs } = transcript?.driving ?? {};
    // A turn that the card is still running stays in one piece, and is taken in by the next prompt.
    if (!leaf || (transcript?.ending === 'open' && turnIsOurs)) return;
    if ([leaf, ...Object.values(receipts)].some((id) => !session.getEntry(id))) {
      session.setSessionFile(file);
      context.ui.notify(t('This session went on elsewhere. The model gets those turns too.'));
    }
    giveParents(context, parents);
    if (session.getEntry(leaf)) session.branch(leaf);
  });
}
