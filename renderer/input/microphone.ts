import { Refusal } from '../../electron/api/language.ts';
import workletUrl from './microphone-worklet.js?url';

export const SAMPLE_RATE = 16_000;

export interface Microphone {
  /** Everything heard so far, 16 kHz mono. */
  samples(): Float32Array;
  /** What was heard since the last call. */
  newSamples(): Float32Array;
  seconds(): number;
  /** The loudest moment since the last call, from 0 to 1. */
  level(): number;
  close(): void;
}

async function openStream(): Promise<MediaStream> {
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1, echoCancellation: false } });
  } catch (error) {
    if (error instanceof DOMException && error.name === 'NotAllowedError') {
      throw new Refusal('The microphone is not allowed. Hub → Settings → Input says how to allow it.');
    }
    throw new Refusal(
      'No microphone could be opened. Connect one, or check that another app is not holding it.',
    );
  }
}

function joined(pieces: Float32Array[]): Float32Array {
  const all = new Float32Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((offset, piece) => (all.set(piece, offset), offset + piece.length), 0);
  return all;
}

export async function openMicrophone(): Promise<Microphone> {
  const stream = await openStream();
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  const close = (): void => {
    for (const track of stream.getTracks()) track.stop();
    void context.close();
  };
  await context.audioWorklet.addModule(workletUrl).catch((error: unknown) => {
    close();
    throw error;
  });

  const pieces: Float32Array[] = [];
  let length = 0;
  let piecesGiven = 0;
  let peak = 0;
  const tap = new AudioWorkletNode(context, 'microphone', {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: 'explicit',
  });
  tap.port.onmessage = ({ data }: MessageEvent<Float32Array>) => {
    pieces.push(data);
    length += data.length;
    peak = Math.max(peak, ...data);
  };
  context.createMediaStreamSource(stream).connect(tap);

  return {
    samples: () => joined(pieces),
    newSamples() {
      const fresh = pieces.slice(piecesGiven);
      piecesGiven = pieces.length;
      return joined(fresh);
    },
    seconds: () => length / SAMPLE_RATE,
    level() {
      // Closer to how loud it sounds than the amplitude is.
      const level = Math.sqrt(Math.min(1, peak));
      peak = 0;
      return level;
    },
    close,
  };
}
