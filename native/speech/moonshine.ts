import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import tokenizer from 'llama-tokenizer-js';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { SAMPLE_RATE } from './audio.ts';
import { DECODER, ENCODER, RUNTIME_BINARY, RUNTIME_SCRIPT, runtimeFile, speechFile } from './model-files.ts';

const START_TOKEN = 1;
const END_TOKEN = 2;
const EMPTY_CACHE_SHAPE = [0, 8, 1, 36];

/** More than anyone says; it ends the decoding if the model starts to repeat itself. */
const MAX_TOKENS_PER_SECOND = 8;

/**
 * The model says "nothing" for noise with near certainty, but often prefers it by a little for one short word.
 * Below this probability it is made to say what it heard.
 */
const SURELY_NO_SPEECH = 0.9;

/** Every utterance is brought to this root-mean-square level, so a far microphone does as well as a near one. */
const LOUDNESS = 0.1;

/** Turns one utterance into text. */
export type Recognise = (samples: Float32Array) => Promise<string>;

function indexOfLargest(values: Float32Array): number {
  return values.reduce((best, value, index) => (value > (values[best] ?? 0) ? index : best), 0);
}

function probabilityOf(token: number, logits: Float32Array): number {
  const own = logits[token] ?? 0;
  return 1 / logits.reduce((sum, logit) => sum + Math.exp(logit - own), 0);
}

function atEvenLoudness(samples: Float32Array): Float32Array {
  const mean = samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
  const energy = samples.reduce((sum, sample) => sum + (sample - mean) ** 2, 0);
  const gain = LOUDNESS / Math.sqrt(energy / samples.length);
  return samples.map((sample) => (sample - mean) * gain);
}

async function decodeGreedily(decoder: InferenceSession, heard: Tensor, limit: number): Promise<number[]> {
  const cacheNames = decoder.inputNames.filter((name) => name.startsWith('past_key_values.'));
  const cache = Object.fromEntries(
    cacheNames.map((name) => [name, new Tensor('float32', [], EMPTY_CACHE_SHAPE)]),
  );
  const tokens: number[] = [];
  while (tokens.length < limit) {
    const isFirst = tokens.length === 0;
    const outputs = await decoder.run({
      ...cache,
      input_ids: new Tensor('int64', [tokens.at(-1) ?? START_TOKEN], [1, 1]),
      encoder_hidden_states: heard,
      use_cache_branch: new Tensor('bool', [!isFirst]),
    });
    const logits = outputs.logits?.data as Float32Array;
    if (isFirst && probabilityOf(END_TOKEN, logits) < SURELY_NO_SPEECH) logits[END_TOKEN] = -Infinity;
    const token = indexOfLargest(logits);
    if (token === END_TOKEN) break;
    tokens.push(token);
    // Attention over the audio is computed by the first step alone.
    for (const name of cacheNames.filter((name) => isFirst || name.includes('.decoder.'))) {
      cache[name] = outputs[name.replace('past_key_values', 'present')] as (typeof cache)[string];
    }
  }
  return tokens;
}

/** Loads Moonshine tiny. Both loading and recognising block the thread. */
export async function loadMoonshine(): Promise<Recognise> {
  env.logLevel = 'error';
  env.wasm.numThreads = 1;
  env.wasm.wasmPaths = { mjs: pathToFileURL(runtimeFile(RUNTIME_SCRIPT)).href };
  env.wasm.wasmBinary = await readFile(runtimeFile(RUNTIME_BINARY));
  const encoder = await InferenceSession.create(await readFile(speechFile(ENCODER)));
  const decoder = await InferenceSession.create(await readFile(speechFile(DECODER)));

  return async (samples) => {
    const input = new Tensor('float32', atEvenLoudness(samples), [1, samples.length]);
    const encoded = await encoder.run({ input_values: input });
    const limit = Math.ceil((samples.length / SAMPLE_RATE + 1) * MAX_TOKENS_PER_SECOND);
    const tokens = await decodeGreedily(decoder, encoded.last_hidden_state as Tensor, limit);
    // The model's vocabulary ends in control tokens that stand for no text.
    return tokenizer
      .decode(tokens.filter((token) => token > END_TOKEN && token < tokenizer.vocabById.length))
      .trim();
  };
}
