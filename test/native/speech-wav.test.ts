import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Refusal } from '../../electron/api/language.ts';
import { readWav, writeWav } from '../../native/speech/wav.ts';
import { silence, synthWav } from './speech-sounds.ts';
import { FUZZ } from '../support/reader-properties.ts';

const TONE = '0.5 sine 440 vol 0.5';
const tone = Float32Array.from(
  { length: 8000 },
  (_, at) => 0.5 * Math.sin((2 * Math.PI * 440 * at) / 16_000),
);
const clean = writeWav(tone);

/** Leaves out the ends, where a filter rings. */
const distance = (samples: Float32Array, from: Float32Array) =>
  Math.max(...samples.map((sample, at) => Math.abs(sample - from[at]!)).subarray(200, -200));

function withField(offset: number, value: number, bytes = 4) {
  const file = Buffer.from(clean);
  file.writeUIntLE(value, offset, bytes);
  return file;
}

it.each([
  '-r 16000 -b 16',
  '-r 11025 -b 8',
  '-r 44100 -b 16 -c 2',
  '-r 48000 -b 24 -c 2',
  '-r 96000 -b 32 -c 6',
  '-r 22050 -e float -b 32',
  '-r 32000 -e float -b 64',
  '-r 8000 -e a-law',
  '-r 8000 -e mu-law',
])('reads the same tone from sox %s', (format) => {
  const samples = readWav(synthWav(TONE, format));
  expect(Math.abs(samples.length - tone.length)).toBeLessThan(3);
  expect(distance(samples, tone)).toBeLessThan(/-b 8|law/.test(format) ? 0.03 : 0.002);
});

it('filters out sound too high for 16 kHz', () => {
  expect(distance(readWav(synthWav('0.5 sine 12000 vol 0.9', '-r 48000 -b 16')), silence(1))).toBeLessThan(
    0.005,
  );
});

const chunk = (id: string, body: string) =>
  Buffer.concat([
    Buffer.from(id),
    Buffer.from([body.length, 0, 0, 0]),
    Buffer.from(body),
    Buffer.alloc(body.length % 2),
  ]);

it.each([
  ['a data length of zero', withField(40, 0)],
  ['the largest data length', withField(40, 0xffffffff)],
  ['a file length of zero', withField(4, 0)],
  [
    'chunks around the data',
    Buffer.concat([clean.subarray(0, 12), chunk('JUNK', 'odd'), clean.subarray(12), chunk('LIST', 'INFO')]),
  ],
  ['half a sample at the end', Buffer.concat([withField(40, 0xffffffff), Buffer.alloc(1)])],
  ['an odd place in memory', Buffer.concat([Buffer.alloc(1), clean]).subarray(1)],
])('reads a file with %s like a clean one', (_, file) => {
  expect(readWav(file)).toEqual(readWav(clean));
});

it('does not take tags after empty data for sound', () => {
  expect(readWav(Buffer.concat([writeWav(silence(0)), chunk('LIST', 'INFO')]))).toHaveLength(0);
});

it.each([
  ['an empty file', Buffer.alloc(0), 'not a WAV file'],
  ['an MP3', Buffer.from('ID3\x04 and so on, and so on'), 'not a WAV file'],
  ['half a header', clean.subarray(0, 30), 'damaged'],
  ['no channels', withField(22, 0, 2), 'damaged'],
  ['a rate of 1 Hz', withField(24, 1), 'damaged'],
  ['ADPCM', synthWav(TONE, '-r 8000 -e ima-adpcm'), '(0x0011). Save it as 16-bit PCM'],
  ['eleven minutes', writeWav(silence(660)), 'longer than 10 minutes'],
])('refuses %s', (_, file, words) => {
  expect(() => readWav(file)).toThrow(words);
});

it('reads or refuses a file with any damage to its header', async () => {
  await fc.assert(
    fc.property(fc.nat(43), fc.nat(255), (offset, byte) => {
      try {
        return readWav(withField(offset, byte, 1)).every(Number.isFinite);
      } catch (error) {
        return error instanceof Refusal;
      }
    }),
    { seed: FUZZ.seed, numRuns: 500 },
  );
});
