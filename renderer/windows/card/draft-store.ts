import { create } from 'zustand';
import {
  EMPTY_DRAFT,
  parseComposer,
  slashWordOf,
  withInsert,
  withSpoken,
} from '../../../electron/api/model/draft.ts';
import { Refusal } from '../../../electron/api/language.ts';
import type { DraftContent, PickleSummary, SendMode } from '../../../electron/api/model/pickle.ts';
import { call, desk } from '../../host/bridge.ts';
import {
  awaitDictation,
  finishDictation,
  isRecording,
  offerKeptRecordings,
  useDictation,
} from '../../input/dictation-store.ts';
import { showOutcome, dismissFlash, showFailure } from '../../ui/flash.tsx';
import { saveOnQuit } from '../../host/quitting.ts';
import { id, useCard } from './card-store.ts';
import { type CardCommand, commandNamed, obstacleToCommand } from './commands.ts';

/** The window owns the text while it is open. `seenInserts` counts what it has taken in from the host. */
export const useDraft = create<DraftContent & { seenInserts: number | null }>(() => ({
  ...EMPTY_DRAFT,
  seenInserts: null,
}));

export function editDraft(change: Partial<DraftContent>): void {
  useDraft.setState(change);
  const { text, images, seenInserts } = useDraft.getState();
  showOutcome(call('saveDraft', { id, text, images, seenInserts: seenInserts ?? 0 }));
}

useCard.subscribe(({ card }) => {
  const { seenInserts, ...content } = useDraft.getState();
  if (!card || seenInserts === card.draft.inserts.length) return;
  if (seenInserts === null) offerKeptRecordings(id);
  const { inserts, text, images } = card.draft;
  useDraft.setState({
    ...(seenInserts === null ? { text, images } : inserts.slice(seenInserts).reduce(withInsert, content)),
    seenInserts: inserts.length,
  });
});

function addWords(words: string): void {
  if (words) editDraft({ text: withSpoken(useDraft.getState().text, words) });
}

saveOnQuit(() => finishDictation(addWords));

// The card stays until what was said is words in its draft.
window.addEventListener('beforeunload', (event) => {
  if (useDictation.getState().phase === 'off') return;
  event.preventDefault();
  if (isRecording()) showOutcome(finishDictation(addWords).then(() => desk('closeWindow', {})));
});

/** The text that was held back because it begins with a command that nobody knows. */
export const useStray = create<{ text: string | null }>(() => ({ text: null }));

/** The composer empties at once, so that typing can go on, and what is refused comes back. */
async function consume({ text, images }: DraftContent, act: () => Promise<unknown>): Promise<void> {
  const now = useDraft.getState();
  // The agent may have had to start before it could list its commands, and the person has typed on.
  if (!now.text.startsWith(text)) return;
  useDraft.setState({
    text: now.text.slice(text.length),
    images: now.images.filter((one) => !images.includes(one)),
  });
  try {
    await act();
  } catch (error) {
    editDraft(withInsert(useDraft.getState(), { text, images }));
    showFailure(error);
  }
}

export function sendDraft(
  mode?: SendMode,
  { text, images }: DraftContent = useDraft.getState(),
): Promise<void> {
  useStray.setState({ text: null });
  return consume({ text, images }, async () => {
    const { seenInserts, ...left } = useDraft.getState();
    const sent = call('send', { id, text, images, mode, fromDraft: { seenInserts: seenInserts ?? 0 } });
    if (left.text || left.images.length > 0) editDraft({});
    await sent;
    useCard.setState(({ sent: count }) => ({ sent: count + 1, offeredBranches: [] }));
  });
}

function carryOut(command: CardCommand, text: string, words: string, pickle: PickleSummary): Promise<void> {
  return consume({ text, images: [] }, async () => {
    const obstacle = obstacleToCommand(command, words, pickle);
    if (obstacle) throw new Refusal(obstacle.text, obstacle.values);
    editDraft({});
    await command.run(words, pickle);
  });
}

export async function submitDraft(pickle: PickleSummary, mode?: SendMode): Promise<void> {
  if (useDictation.getState().phase !== 'off') await awaitDictation(addWords);
  const { text, images } = useDraft.getState();
  if (!text.trim() && images.length === 0) return;
  dismissFlash();
  const { kind } = parseComposer(text);
  const word = slashWordOf(kind === 'tree' ? '/tree' : text);
  if (!word || kind === 'compact' || kind === 'name') return sendDraft(mode);
  const command = commandNamed(word.name);
  if (kind !== 'tree' && !(await call('isStrayCommand', { id, text })))
    return sendDraft(mode, { text, images });
  if (command) return carryOut(command, text, word.rest, pickle);
  useStray.setState({ text });
}
