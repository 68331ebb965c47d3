import { create } from 'zustand';
import { EMPTY_DRAFT } from '../../../electron/api/model/draft.ts';
import type { DraftContent } from '../../../electron/api/model/pickle.ts';
import { PICKY, recipientOf } from '../../../electron/api/settings/routing.ts';
import { bridge, call, desk } from '../../host/bridge.ts';
import {
  cancelDictation,
  finishDictation,
  offerKeptRecordings,
  startDictation,
  useDictation,
} from '../../input/dictation-store.ts';
import { showOutcome, dismissFlash, showFailure } from '../../ui/flash.tsx';
import { useHost } from '../../host/host-store.ts';
import { saveOnQuit } from '../../host/quitting.ts';

interface QuickStore extends DraftContent {
  /** Fixed when the window opens, whatever is pinned or focused afterwards. */
  recipient: string;
  /** Opened by the talk key alone: a draft left from earlier is neither shown nor sent. */
  voiceOnly: boolean;
  sending: boolean;
}

export const useQuick = create<QuickStore>(() => ({
  ...EMPTY_DRAFT,
  recipient: PICKY,
  voiceOnly: false,
  sending: false,
}));
useQuick.setState(await call('quickDraft', {}));
offerKeptRecordings();

export function editDraft(change: Partial<DraftContent>): void {
  useQuick.setState({ ...change, voiceOnly: false });
  const { text, images } = useQuick.getState();
  showOutcome(call('saveQuickDraft', { text, images }));
}

export function addWords(words: string): void {
  editDraft({ text: [useQuick.getState().text.trimEnd(), words].filter(Boolean).join(' ') });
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
  await finishDictation((spoken) => spoken && addWords(spoken));
  const { text, images, recipient, sending } = useQuick.getState();
  if (sending || (!text.trim() && images.length === 0)) return;
  useQuick.setState({ sending: true });
  try {
    const { id } = await call('ask', { text, images, to: recipient, fromDraft: true });
    useQuick.setState(EMPTY_DRAFT);
    await desk('quickSent', { id });
  } catch (error) {
    showFailure(error);
    void desk('focusWindow', {});
  } finally {
    useQuick.setState({ sending: false });
  }
}

/** `voiceOnly` and `recipient` are as when the speech ended. The window may have been opened for typing since. */
async function deliverWords(
  words: string,
  outcome: 'send' | 'keep',
  { voiceOnly, recipient }: QuickStore,
): Promise<void> {
  const isInUse = (): boolean => !useQuick.getState().voiceOnly;
  const speakingAgain = (): boolean => useDictation.getState().phase !== 'off';
  if (!words) {
    if (!isInUse() && !speakingAgain()) close();
  } else if (outcome === 'send' && voiceOnly) {
    const { id } = await call('ask', { text: words, to: recipient }).catch((error: unknown) => {
      addWords(words);
      throw error;
    });
    // The next words are a new input, for which a one-shot target is used up.
    if (speakingAgain()) useQuick.setState({ recipient: recipientOf(useHost.getState().shared.settings) });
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
    useQuick.setState({
      recipient: recipientOf(useHost.getState().shared.settings),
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
