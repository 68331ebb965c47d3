import { create } from 'zustand';
import type { Recording } from '../../electron/api/methods/unsent.ts';
import { call } from '../host/bridge.ts';
import { showOutcome, dismissFlash } from '../ui/flash.tsx';
import { type Microphone, openMicrophone } from './microphone.ts';
import { dropUnsent } from './use-unsent.ts';

export const METER_BARS = 14;
const METER_MS = 60;
const WORDS_MS = 700;
const KEEP_MS = 250;
/** Just under what the engines take. */
const MAX_SECONDS = 595;

interface Dictation {
  phase: 'off' | 'starting' | 'listening' | 'transcribing';
  levels: number[];
  words: string;
  /** Recordings that failed or were cut short, kept until they are transcribed or the person discards them. */
  unheard: Recording[];
}

/** One recording. An earlier one may still be transcribing while the next is spoken. */
interface Take {
  /** Its name in the store. */
  field: string;
  microphone: Promise<Microphone>;
  timers: number[];
  cancelled: boolean;
  /** From the end of the recording until its words are handed over. */
  finished?: Promise<void>;
}

const OFF = { phase: 'off', levels: [], words: '' } satisfies Partial<Dictation>;
export const useDictation = create<Dictation>(() => ({ ...OFF, unheard: [] }));

/** The take that the window shows. */
let shown: Take | undefined;
/** The Pickle that this window speaks to. Quick Input has none. */
let pickleId: string | undefined;

/** Call it once, before anything is recorded. */
export function offerKeptRecordings(id?: string): void {
  pickleId = id;
  showOutcome(call('keptRecordings', { id }).then((unheard) => useDictation.setState({ unheard })));
}

export function isRecording({ phase }: Dictation = useDictation.getState()): boolean {
  return phase === 'starting' || phase === 'listening';
}

async function stopRecording(take: Take): Promise<Microphone | undefined> {
  for (const timer of take.timers.splice(0)) window.clearInterval(timer);
  const microphone = await take.microphone.catch(() => undefined);
  microphone?.close();
  return microphone;
}

function keepNewSpeech({ field }: Take, microphone: Microphone): void {
  const samples = microphone.newSamples();
  if (samples.length > 0) showOutcome(call('keepSpeech', { field, id: pickleId, samples }));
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
    window.setInterval(() => keepNewSpeech(take, microphone), KEEP_MS),
    window.setInterval(() => void (asking ??= ask()), WORDS_MS),
  );
  useDictation.setState({ phase: 'listening' });
}

/** `onFull` is called when the recording has reached its limit. */
export async function startDictation(onFull: () => void): Promise<void> {
  if (isRecording()) return;
  dismissFlash();
  const take: Take = {
    field: crypto.randomUUID(),
    microphone: openMicrophone(),
    timers: [],
    cancelled: false,
  };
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
  if (shown) {
    shown.cancelled = true;
    if (isRecording()) void stopRecording(shown);
    dropUnsent(shown.field);
  }
  shown = undefined;
  useDictation.setState(OFF);
}

/** Puts the words somewhere safe, before it returns or fails. They are empty for silence. */
type OnWords = (words: string) => unknown;

async function transcribe(recording: Recording, take?: Take): Promise<string> {
  const { samples } = recording;
  try {
    return (samples.length > 0 && (await call('transcribe', { samples }))) || '';
  } catch (error) {
    if (take?.cancelled) return '';
    useDictation.setState(({ unheard }) => ({ unheard: [...unheard, recording] }));
    throw error;
  }
}

/** A recording stays in the store until its words are there. */
async function handOver(field: string, words: string, onWords: OnWords): Promise<void> {
  try {
    await onWords(words);
  } finally {
    dropUnsent(field);
  }
}

async function finish(take: Take, onWords: OnWords): Promise<void> {
  useDictation.setState({ phase: 'transcribing' });
  const microphone = await stopRecording(take);
  if (microphone) keepNewSpeech(take, microphone);
  const recording = { field: take.field, samples: microphone?.samples() ?? new Float32Array() };
  const words = await transcribe(recording, take).finally(() => {
    if (shown !== take) return;
    shown = undefined;
    useDictation.setState(OFF);
  });
  await handOver(take.field, take.cancelled ? '' : words, onWords);
}

/** Does nothing unless something is being recorded. */
export async function finishDictation(onWords: OnWords): Promise<void> {
  if (shown && isRecording()) await (shown.finished = finish(shown, onWords));
}

/** Before sending: also waits for words that are being transcribed, or the message would go without them. */
export function awaitDictation(onWords: OnWords): Promise<void> {
  return shown?.finished ?? finishDictation(onWords);
}

/** Takes the oldest kept recording out of the list. */
function takeUnheard(): Recording | undefined {
  const [oldest, ...unheard] = useDictation.getState().unheard;
  useDictation.setState({ unheard });
  return oldest;
}

export function discardUnheard(): void {
  const recording = takeUnheard();
  if (recording) dropUnsent(recording.field);
}

export async function transcribeUnheard(onWords: OnWords): Promise<void> {
  dismissFlash();
  const recording = takeUnheard();
  if (recording) await handOver(recording.field, await transcribe(recording), onWords);
}
