import { statSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Refusal } from '../../electron/api/language.ts';
import { installSpeechModel } from '../../native/setup/speech-model.ts';
import { ENCODER, speechFile } from '../../native/speech/model-files.ts';
import { Transcriber } from '../../native/speech/transcriber.ts';
import { utterancesIn } from '../../native/speech/utterances.ts';
import {
  joined,
  LONG_SPEECH,
  SENTENCE,
  silence,
  spoken,
  spokenWav,
  synth,
  wordErrorRate,
} from './speech-sounds.ts';

const transcriber = new Transcriber();
const sentence = spoken(SENTENCE);
const minute = spoken(LONG_SPEECH);

beforeAll(async () => void (await installSpeechModel()));
afterAll(() => transcriber.close());

it('leaves an installed model alone', async () => {
  const before = statSync(speechFile(ENCODER)).ino;
  await installSpeechModel();
  expect(statSync(speechFile(ENCODER)).ino).toBe(before);
});

describe('speech', () => {
  it.each([
    ['as it is', sentence],
    ['when very quiet', sentence.map((sample) => sample / 200)],
    ['when clipped', sentence.map((sample) => Math.max(-1, Math.min(1, sample * 4)))],
    ['with an offset', sentence.map((sample) => sample / 10 + 0.3)],
    ['amid long silence', joined(silence(20), sentence, silence(20))],
    [
      'when quiet after a loud click',
      joined(
        synth('0.01 whitenoise pad 0 0.5'),
        sentence.map((sample) => sample / 50),
      ),
    ],
  ])('is heard %s', async (_, samples) => {
    expect(wordErrorRate(SENTENCE, await transcriber.transcribe(samples))).toBeLessThan(0.2);
  });

  it('is found over a fan, though noise costs the model some words of a synthetic voice', async () => {
    const noisy = synth('9 pinknoise vol 0.03').map((noise, at) => noise + (sentence[at - 32_000] ?? 0));
    expect(await transcriber.transcribe(noisy)).toMatch(/^\w+ open the project and run .* again\W*$/);
  });

  it.each(['yes', 'no', 'stop', 'continue'])('is heard when it is only "%s"', async (word) => {
    expect(
      wordErrorRate(word, await transcriber.transcribe(joined(silence(1), spoken(word), silence(1)))),
    ).toBe(0);
  });

  it('is heard for over a minute, to the last word', async () => {
    expect(minute.length).toBeGreaterThan(60 * 16_000);
    const heard = await transcriber.transcribe(minute);
    expect(wordErrorRate(LONG_SPEECH, heard)).toBeLessThan(0.1);
    expect(heard).toMatch(/ready\W*$/);
  });

  it('is heard when it has no pauses', async () => {
    const breathless = LONG_SPEECH.replace(/\W+/g, ' ').split(' ').slice(0, 90).join(' ');
    expect(wordErrorRate(breathless, await transcriber.transcribe(spoken(breathless)))).toBeLessThan(0.2);
  });

  it('is read from a streamed WAV file in the worker', async () => {
    expect(await transcriber.readWav(spokenWav(SENTENCE))).toEqual(sentence);
    await expect(transcriber.readWav(Buffer.from('text'))).rejects.toThrow(
      new Refusal('This is not a WAV file. Convert it to 16-bit PCM WAV first.'),
    );
  });
});

it.each([
  ['no samples', silence(0)],
  ['silence', silence(3)],
  ['hiss', synth('5 whitenoise vol 0.3')],
  ['rumble', synth('30 brownnoise vol 0.5')],
  ['hum that starts late', synth('4 sawtooth 120 vol 0.3 pad 1 0')],
  ['typing', synth('0.01 whitenoise pad 0 0.15 repeat 15')],
  ['a beep', synth('0.4 sine 880 vol 0.5 pad 0.5 0.5')],
  ['a breath', synth('0.6 pinknoise fade 0.2 0.6 0.3 pad 0.5 0.5')],
])('invents no words for %s', async (_, samples) => {
  expect(await transcriber.transcribe(samples)).toBe('');
});

describe('a growing recording', () => {
  it('keeps its finished utterances, so they are not transcribed again', () => {
    const places = (samples: Float32Array) =>
      utterancesIn(samples).map((view) => [view.byteOffset, view.length]);
    const whole = places(minute);
    expect(whole.length).toBeGreaterThan(6);
    for (let end = 16_000; end < minute.length; end += 16_000) {
      const finished = places(minute.subarray(0, end)).slice(0, -1);
      expect(finished).toEqual(whole.slice(0, finished.length));
    }
  });

  it('skips a preview while one is under way', async () => {
    const [first, second] = await Promise.all([
      transcriber.wordsSoFar(sentence.subarray(0, 32_000)),
      transcriber.wordsSoFar(sentence),
    ]);
    expect(first).toMatch(/^Please open/);
    expect(second).toBeUndefined();
  });
});

describe('the thread', () => {
  it('is not started for a recording past the limit', async () => {
    const fresh = new Transcriber();
    await expect(fresh.transcribe(silence(601))).rejects.toThrow('longer than 10 minutes');
    expect(fresh.isRunning).toBe(false);
  });

  it('answers calls that overlap', async () => {
    const heard = await Promise.all(['yes', 'stop'].map((word) => transcriber.transcribe(spoken(word))));
    expect(heard).toEqual([expect.stringMatching(/yes/i), expect.stringMatching(/stop/i)]);
  });

  it('ends when idle or closed, and starts again', async () => {
    const brief = new Transcriber({ idleMs: 20 });
    await brief.warm();
    expect(brief.isRunning).toBe(true);
    await expect.poll(() => brief.isRunning).toBe(false);
    await Promise.all([expect(brief.transcribe(minute)).rejects.toThrow('stopped'), brief.close()]);
    expect(await brief.transcribe(sentence)).toMatch(/^Please open/);
  });
});
