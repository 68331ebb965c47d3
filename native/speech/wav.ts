// By hand, because `wavefile` takes 15 s to convert a minute of 48 kHz stereo that this does in 0.1 s,
// and finds no sound in a streamed file whose length is left at zero.
import { Refusal } from '../../electron/api/language.ts';
import { refuseIfTooLong, SAMPLE_RATE } from './audio.ts';
import { resample } from './resample.ts';

const PCM = 1;
const FLOAT = 3;
const A_LAW = 6;
const MU_LAW = 7;
const EXTENSIBLE = 0xfffe;

const MIN_RATE = 4_000;
const MAX_RATE = 768_000;
const CHUNK_HEADER_BYTES = 8;

type ReadSample = (data: Buffer, at: number) => number;

interface Format {
  channels: number;
  rate: number;
  sampleBytes: number;
  readSample: ReadSample;
}

function expandALaw(byte: number): number {
  const code = byte ^ 0x55;
  const exponent = (code >> 4) & 7;
  const mantissa = ((code & 15) << 4) + 8;
  const size = exponent === 0 ? mantissa : (mantissa + 256) << (exponent - 1);
  return (code & 0x80 ? size : -size) / 2 ** 15;
}

function expandMuLaw(byte: number): number {
  const code = ~byte;
  const size = ((((code & 15) << 3) + 132) << ((code >> 4) & 7)) - 132;
  return (code & 0x80 ? -size : size) / 2 ** 15;
}

/** By encoding, then by bytes per sample. */
const READERS: Record<number, Record<number, ReadSample>> = {
  [PCM]: {
    1: (data, at) => data.readUInt8(at) / 2 ** 7 - 1,
    2: (data, at) => data.readInt16LE(at) / 2 ** 15,
    3: (data, at) => data.readIntLE(at, 3) / 2 ** 23,
    4: (data, at) => data.readInt32LE(at) / 2 ** 31,
  },
  [FLOAT]: { 4: (data, at) => data.readFloatLE(at), 8: (data, at) => data.readDoubleLE(at) },
  [A_LAW]: { 1: (data, at) => expandALaw(data.readUInt8(at)) },
  [MU_LAW]: { 1: (data, at) => expandMuLaw(data.readUInt8(at)) },
};

function damaged(): Refusal {
  return new Refusal('The WAV file is damaged or cut short.');
}

function startsWithChunk(bytes: Buffer): boolean {
  return (
    bytes.length >= CHUNK_HEADER_BYTES &&
    /^[\w ]{4}$/.test(bytes.toString('latin1', 0, 4)) &&
    bytes.readUInt32LE(4) <= bytes.length - CHUNK_HEADER_BYTES
  );
}

/** A writer that cannot seek leaves the length of the data at zero or too large: it then runs to the end. */
function findChunk(file: Buffer, id: 'fmt ' | 'data'): Buffer {
  for (let at = 12; at + CHUNK_HEADER_BYTES <= file.length;) {
    const size = file.readUInt32LE(at + 4);
    const start = at + CHUNK_HEADER_BYTES;
    if (file.toString('latin1', at, at + 4) === id) {
      const rest = file.subarray(start);
      return size === 0 && !startsWithChunk(rest) ? rest : rest.subarray(0, size);
    }
    if (file.readUInt32LE(at) === 0) break;
    at = start + size + (size % 2);
  }
  throw damaged();
}

function readFormat(chunk: Buffer): Format {
  if (chunk.length < 16) throw damaged();
  const tag = chunk.readUInt16LE(0);
  const encoding = tag === EXTENSIBLE && chunk.length >= 26 ? chunk.readUInt16LE(24) : tag;
  const channels = chunk.readUInt16LE(2);
  const rate = chunk.readUInt32LE(4);
  if (channels === 0 || rate < MIN_RATE || rate > MAX_RATE) throw damaged();

  const sampleBytes = chunk.readUInt16LE(12) / channels;
  const readSample = READERS[encoding]?.[sampleBytes];
  if (!readSample) {
    throw new Refusal(
      'The WAV file has an encoding that cannot be read ({{encoding}}). Save it as 16-bit PCM.',
      {
        encoding: `0x${encoding.toString(16).padStart(4, '0')}`,
      },
    );
  }
  return { channels, rate, sampleBytes, readSample };
}

/** The file's sound as 16 kHz mono. Slow on a long file: the main thread calls `Transcriber.readWav`. */
export function readWav(bytes: Uint8Array): Float32Array {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (!/^(RIFF|RF64).{4}WAVE$/s.test(file.toString('latin1', 0, 12))) {
    throw new Refusal('This is not a WAV file. Convert it to 16-bit PCM WAV first.');
  }
  const { channels, rate, sampleBytes, readSample } = readFormat(findChunk(file, 'fmt '));
  const data = findChunk(file, 'data');
  const frames = Math.floor(data.length / (channels * sampleBytes));
  refuseIfTooLong(frames, rate);

  const mono = new Float32Array(frames);
  for (let frame = 0, at = 0; frame < frames; frame++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++, at += sampleBytes) sum += readSample(data, at);
    mono[frame] = Number.isFinite(sum) ? sum / channels : 0;
  }
  return resample(mono, rate);
}

/** A 16-bit PCM file of the samples. */
export function writeWav(samples: Float32Array): Buffer<ArrayBuffer> {
  const pcm = new Int16Array(samples.length);
  for (let at = 0; at < pcm.length; at++) pcm[at] = Math.max(-1, Math.min(1, samples[at] ?? 0)) * 0x7fff;
  const header = Buffer.from('RIFF____WAVEfmt ____________________data____', 'latin1');
  header.writeUInt32LE(header.length - CHUNK_HEADER_BYTES + pcm.byteLength, 4);
  header.writeUInt32LE(16, 16); // length of the format chunk
  header.writeUInt16LE(PCM, 20);
  header.writeUInt16LE(1, 22); // channels
  header.writeUInt32LE(SAMPLE_RATE, 24);
  header.writeUInt32LE(SAMPLE_RATE * pcm.BYTES_PER_ELEMENT, 28);
  header.writeUInt16LE(pcm.BYTES_PER_ELEMENT, 32);
  header.writeUInt16LE(8 * pcm.BYTES_PER_ELEMENT, 34);
  header.writeUInt32LE(pcm.byteLength, 40);
  return Buffer.concat([header, new Uint8Array(pcm.buffer)]);
}
