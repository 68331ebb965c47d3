import { create } from 'zustand';
import { EMPTY_DRAFT, parseComposer, withInsert } from '../../../electron/api/model/draft.ts';
import { Refusal } from '../../../electron/api/language.ts';
import type { DraftContent, SendMode } from '../../../electron/api/model/pickle.ts';
import { call, desk } from '../../host/bridge.ts';
import { finishDictation, isRecording, useDictation } from '../../input/dictation-store.ts';
import { attempt, dismissFlash, showFailure } from '../../ui/flash.tsx';
import { saveOnQuit } from '../../host/quitting.ts';
import { id, pickRewind, useCard } from './card-store.ts';

/** The window owns the text while it is open. `seenInserts` counts what it has taken in from the host. */
export const useDraft = create<DraftContent & { seenInserts: number | null }>(() => ({
  ...EMPTY_DRAFT,
  seenInserts: null,
}));

export function editDraft(change: Partial<DraftContent>): void {
  useDraft.setState(change);
  const { text, images, seenInserts } = useDraft.getState();
  attempt(call('saveDraft', { id, text, images, seenInserts: seenInserts ?? 0 }));
}

/** For what was typed into something that has gone. */
export function keepWords(text: string): void {
  editDraft(withInsert(useDraft.getState(), { text, images: [] }));
}

useCard.subscribe(({ card }) => {
  const { seenInserts, ...content } = useDraft.getState();
  if (!card || seenInserts === card.draft.inserts.length) return;
  const { inserts, text, images } = card.draft;
  useDraft.setState({
    ...(seenInserts === null ? { text, images } : inserts.slice(seenInserts).reduce(withInsert, content)),
    seenInserts: inserts.length,
  });
});

async function takeDictation(): Promise<void> {
  const words = await finishDictation();
  if (words) editDraft({ text: [useDraft.getState().text.trimEnd(), words].filter(Boolean).join(' ') });
}

saveOnQuit(takeDictation);

// Speech is not stored until it is words, so the card stays until then.
window.addEventListener('beforeunload', (event) => {
  const { phase, unheard } = useDictation.getState();
  if (phase === 'off' && unheard.length === 0) return;
  event.preventDefault();
  if (isRecording()) attempt(takeDictation().then(() => desk('closeWindow', {})));
  else if (phase === 'off')
    showFailure(new Refusal('Try the recording again or discard it, then close the card.'));
});

/** The composer empties at once, so that typing can go on, and a refused message comes back. */
export async function submitDraft(mode?: SendMode): Promise<void> {
  if (isRecording()) await takeDictation();
  const { text, images, seenInserts } = useDraft.getState();
  if (!text.trim() && images.length === 0) return;
  dismissFlash();
  const opensPicker = parseComposer(text).kind === 'tree';
  useDraft.setState(opensPicker ? { text: '' } : EMPTY_DRAFT);
  try {
    if (opensPicker) {
      await call('history', { id });
      editDraft({});
      pickRewind(true);
      return;
    }
    await call('send', { id, text, images, mode, fromDraft: { seenInserts: seenInserts ?? 0 } });
    useCard.setState(({ sent }) => ({ sent: sent + 1, offeredBranches: [] }));
  } catch (error) {
    editDraft(withInsert(useDraft.getState(), { text, images: opensPicker ? [] : images }));
    showFailure(error);
  }
}
