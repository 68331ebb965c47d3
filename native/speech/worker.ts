// The thread behind `Transcriber`. It does one job at a time.
import { hash } from 'node:crypto';
import { parentPort } from 'node:worker_threads';
import { causeOf, Refusal } from '../../electron/api/language.ts';
import { SerialQueue } from '../../electron/base/timing.ts';
import { connectThread } from '../workers/calls.ts';
import { loadMoonshine, type Recognise } from './moonshine.ts';
import { utterancesIn } from './utterances.ts';
import { readWav } from './wav.ts';

/** Enough for the longest recording and the unfinished utterances of its previews. */
const REMEMBERED_UTTERANCES = 2000;

const textByDigest = new Map<string, string>();
let model: Recognise | undefined;
const jobs = new SerialQueue();

async function loadedModel(): Promise<Recognise> {
  return (model ??= await loadMoonshine().catch((error: unknown) => {
    throw new Refusal('The speech model could not be loaded: {{cause}}', { cause: causeOf(error) });
  }));
}

async function textOf(utterance: Float32Array): Promise<string> {
  const digest = hash('sha1', utterance);
  const text = textByDigest.get(digest) ?? (await (await loadedModel())(utterance));
  textByDigest.delete(digest);
  textByDigest.set(digest, text);
  const [oldest = ''] = textByDigest.keys();
  if (textByDigest.size > REMEMBERED_UTTERANCES) textByDigest.delete(oldest);
  return text;
}

async function transcribe(samples: Float32Array): Promise<string> {
  const texts: string[] = [];
  for (const utterance of utterancesIn(samples)) texts.push(await textOf(utterance));
  return texts.filter(Boolean).join(' ');
}

const methods = {
  transcribe: (samples: Float32Array) => jobs.run(() => transcribe(samples)),
  warm: () => jobs.run(loadedModel).then(() => undefined),
  readWav,
};
export type SpeechMethods = typeof methods;

connectThread(parentPort, methods);
