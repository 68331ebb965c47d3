import { create } from 'zustand';
import { call } from '../host/bridge.ts';
import { dismissFlash } from '../ui/flash.tsx';
import { type Microphone, openMicrophone } from './microphone.ts';

export const METER_BARS = 14;
const METER_MS = 60;
const WORDS_MS = 700;
/** Just under what the engines take. */
const MAX_SECONDS = 595;

interface Dictation {
  phase: 'off' | 'starting' | 'listening' | 'transcribing';
  levels: number[];
  words: string;
  /** Recordings that could not be transcribed, kept until they are or the person discards them. */
  unheard: Float32Array[];
}

/** One recording. An earlier one may still be transcribing while the next is spoken. */
interface Take {
  microphone: Promise<Microphone>;
  timers: number[];
  cancelled: boolean;
}

const OFF = { phase: 'off', levels: [], words: '' } satisfies Partial<Dictation>;
export const useDictation = create<Dictation>(() => ({ ...OFF, unheard: [] }));

/** The take that the window shows. */
let shown: Take | undefined;

export function isRecording({ phase }: Dictation = useDictation.getState()): boolean {
  return phase === 'starting' || phase === 'listening';
}

async function stopRecording(take: Take): Promise<Float32Array | undefined> {
  for (const timer of take.timers.splice(0)) window.clearInterval(timer);
  const microphone = await take.microphone.catch(() => undefined);
  microphone?.close();
  return microphone?.samples();
}

function follow(take: Take, microphone: Microphone, onFull: () => void): void {
  const meter = (): void => {
    useDictation.setState(({ levels }) => ({ levels: [...levels, microphone.level()].slice(-METER_BARS) }));
    if (microphone.seconds() >= MAX_SECONDS) onFull();
  };
  let asking: Promise<void> | undefined;
  const ask = async (): Promise<void> => {
    const words = await call('transcribe', { samples: microphone.samples(), partial: true }).catch(
      () => null,
    );
    if (words !== null && shown === take) useDictation.setState({ words });
    asking = undefined;
  };
  take.timers.push(
    window.setInterval(meter, METER_MS),
    window.setInterval(() => void (asking ??= ask()), WORDS_MS),
  );
  useDictation.setState({ phase: 'listening' });
}

/** `onFull` is called when the recording has reached its limit. */
export async function startDictation(onFull: () => void): Promise<void> {
  if (isRecording()) return;
  dismissFlash();
  const take: Take = { microphone: openMicrophone(), timers: [], cancelled: false };
  shown = take;
  useDictation.setState({ ...OFF, phase: 'starting' });
  call('warmSpeech', {}).catch(() => undefined);
  try {
    const microphone = await take.microphone;
    if (shown === take && isRecording()) follow(take, microphone, onFull);
  } catch (error) {
    if (shown === take) cancelDictation();
    throw error;
  }
}

/** Drops the take that is shown, and no other. */
export function cancelDictation(): void {
  if (shown) shown.cancelled = true;
  if (shown && isRecording()) void stopRecording(shown);
  shown = undefined;
  useDictation.setState(OFF);
}

async function transcribe(samples: Float32Array): Promise<string> {
  try {
    return (await call('transcribe', { samples })) ?? '';
  } catch (error) {
    useDictation.setState(({ unheard }) => ({ unheard: [...unheard, samples] }));
    throw error;
  }
}

/** The words, which are empty for silence. Null if nothing was being recorded. */
export async function finishDictation(): Promise<string | null> {
  const take = shown;
  if (!take || !isRecording()) return null;
  useDictation.setState({ phase: 'transcribing' });
  try {
    const samples = await stopRecording(take);
    const words = samples?.length ? await transcribe(samples) : '';
    return take.cancelled ? '' : words;
  } finally {
    if (shown === take) useDictation.setState(OFF);
  }
}

/** Takes the oldest kept recording out of the list. */
export function takeUnheard(): Float32Array | undefined {
  const [oldest, ...unheard] = useDictation.getState().unheard;
  useDictation.setState({ unheard });
  return oldest;
}

export async function transcribeAgain(): Promise<string> {
  dismissFlash();
  const samples = takeUnheard();
  return samples ? transcribe(samples) : '';
}
