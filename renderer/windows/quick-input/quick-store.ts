import { create } from 'zustand';
import { EMPTY_DRAFT, withSpoken } from '../../../electron/api/model/draft.ts';
import type { DraftContent } from '../../../electron/api/model/pickle.ts';
import { PICKY, recipientOf } from '../../../electron/api/settings/routing.ts';
import { bridge, call, desk } from '../../host/bridge.ts';
import {
  awaitDictation,
  cancelDictation,
  finishDictation,
  offerKeptRecordings,
  startDictation,
  useDictation,
} from '../../input/dictation-store.ts';
import { dropUnsent } from '../../input/use-unsent.ts';
import { showOutcome, dismissFlash, showFailure } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { saveOnQuit } from '../../host/quitting.ts';

const PICKED_FIELD = 'quick recipient';

interface QuickStore extends DraftContent {
  /** Fixed when the window opens, whatever is pinned or focused afterwards. */
  routed: string;
  /** The recipient that the person chose for the draft, which keeps it. */
  picked: string | null;
  /** Opened by the talk key alone: a draft left from earlier is neither shown nor sent. */
  voiceOnly: boolean;
  sending: boolean;
}

export const useQuick = create<QuickStore>(() => ({
  ...EMPTY_DRAFT,
  routed: PICKY,
  picked: null,
  voiceOnly: false,
  sending: false,
}));
useQuick.setState({
  ...(await call('quickDraft', {})),
  picked: await call('keptValue', { field: PICKED_FIELD }),
});
offerKeptRecordings();

export function recipientIn({ routed, picked, voiceOnly }: QuickStore): string {
  return voiceOnly ? routed : (picked ?? routed);
}

export function pickRecipient(id: string): void {
  if (useQuick.getState().voiceOnly) {
    useQuick.setState({ routed: id });
    return;
  }
  useQuick.setState({ picked: id });
  showOutcome(call('keepValue', { field: PICKED_FIELD, text: id }));
}

export function isBlank({ text, images }: DraftContent): boolean {
  return !text.trim() && images.length === 0;
}

/** A choice ends with its draft, or with its Pickle. */
function dropSpentPick(): void {
  const quick = useQuick.getState();
  const { picked } = quick;
  const exists = picked === PICKY || useHost.getState().pickles.some(({ id }) => id === picked);
  if (picked === null || (exists && !isBlank(quick))) return;
  useQuick.setState({ picked: null });
  dropUnsent(PICKED_FIELD);
}

export function editDraft(change: Partial<DraftContent>): void {
  useQuick.setState({ ...change, voiceOnly: false });
  const { text, images } = useQuick.getState();
  showOutcome(call('saveQuickDraft', { text, images }));
}

export function addWords(words: string): void {
  editDraft({ text: withSpoken(useQuick.getState().text, words) });
}

export function addImage(imageId: string): void {
  editDraft({ images: [...useQuick.getState().images, imageId] });
}

export function close(): void {
  cancelDictation();
  void desk('closeWindow', {});
}

/** The window stays, with everything in it, until the message is stored. */
export async function submit(): Promise<void> {
  await awaitDictation((spoken) => spoken && addWords(spoken));
  const quick = useQuick.getState();
  const { text, images, sending } = quick;
  if (sending || isBlank(quick)) return;
  useQuick.setState({ sending: true });
  try {
    const { id } = await call('ask', { text, images, to: recipientIn(quick), fromDraft: true });
    useQuick.setState(EMPTY_DRAFT);
    await desk('quickSent', { id });
  } catch (error) {
    showFailure(error);
    void desk('focusWindow', {});
  } finally {
    useQuick.setState({ sending: false });
  }
}

/** `voiceOnly` and `routed` are as when the speech ended. The window may have been opened for typing since. */
async function deliverWords(
  words: string,
  outcome: 'send' | 'keep',
  { voiceOnly, routed }: QuickStore,
): Promise<void> {
  const isInUse = (): boolean => !useQuick.getState().voiceOnly;
  const speakingAgain = (): boolean => useDictation.getState().phase !== 'off';
  if (!words) {
    if (!isInUse() && !speakingAgain()) close();
  } else if (outcome === 'send' && voiceOnly) {
    const { id } = await call('ask', { text: words, to: routed }).catch((error: unknown) => {
      addWords(words);
      throw error;
    });
    // The next words are a new input, for which a one-shot target is used up.
    if (speakingAgain()) useQuick.setState({ routed: recipientOf(useHost.getState().shared.settings) });
    await desk('quickSent', { id, staysOpen: speakingAgain() || isInUse() });
  } else {
    addWords(words);
    if (outcome === 'send') await submit();
  }
}

function deliverSpeech(outcome: 'send' | 'keep'): Promise<void> {
  const before = useQuick.getState();
  return finishDictation((words) => deliverWords(words, outcome, before));
}

saveOnQuit(() => deliverSpeech('keep'));

function showFailureWithFocus(error: unknown): void {
  useQuick.setState({ voiceOnly: false });
  showFailure(error);
  void desk('focusWindow', {});
}

bridge.listen((event) => {
  if ('fresh' in event && event.fresh) {
    dismissFlash();
    dropSpentPick();
    useQuick.setState({
      routed: recipientOf(useHost.getState().shared.settings),
      voiceOnly: event.type === 'quickListen',
    });
  }
  if (event.type === 'quickOpen') useQuick.setState({ voiceOnly: false });
  if (event.type === 'quickImage') addImage(event.imageId);
  if (event.type === 'quickListen')
    startDictation(() => void deliverSpeech('keep').catch(showFailureWithFocus)).catch(showFailureWithFocus);
  if (event.type !== 'quickHeard') return;
  if (event.outcome !== 'discard') deliverSpeech(event.outcome).catch(showFailureWithFocus);
  else if (useQuick.getState().voiceOnly) close();
  else cancelDictation();
});
