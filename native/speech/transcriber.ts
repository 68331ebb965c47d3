import { Worker } from 'node:worker_threads';
import { Refusal } from '../../electron/api/language.ts';
import { appFile } from '../app-files.ts';
import { OnDemandWorker } from '../workers/on-demand.ts';
import { refuseIfTooLong } from './audio.ts';
import type { SpeechMethods } from './worker.ts';

const IDLE_MS = 5 * 60_000;

/** English speech to text on this device, in a thread of its own. */
export class Transcriber {
  private readonly thread: OnDemandWorker<SpeechMethods>;

  constructor({ idleMs = IDLE_MS }: { idleMs?: number } = {}) {
    this.thread = new OnDemandWorker(
      () => new Worker(appFile('dist', 'speech-worker.js'), { execArgv: [] }),
      idleMs,
      ({ message }) => new Refusal('Transcription failed: {{cause}}', { cause: message }),
    );
  }

  get isRunning(): boolean {
    return this.thread.isRunning;
  }

  /**
   * The words in the samples, or '' if nobody spoke. Utterances heard in an earlier call are not
   * transcribed again, so a recording that has grown costs only its new end.
   */
  async transcribe(samples: Float32Array): Promise<string> {
    refuseIfTooLong(samples.length);
    return this.thread.use((calls) => calls.transcribe(samples));
  }

  /** `transcribe` for a timer to call while recording: while busy it gives undefined, so calls never pile up. */
  async wordsSoFar(samples: Float32Array): Promise<string | undefined> {
    return this.thread.isBusy ? undefined : this.transcribe(samples);
  }

  /** Decodes a WAV file off the main thread, without loading the model. */
  readWav(bytes: Uint8Array): Promise<Float32Array> {
    return this.thread.use((calls) => calls.readWav(bytes));
  }

  /** Loads the model ahead of need. Never rejects: `transcribe` reports a model that cannot be loaded. */
  async warm(): Promise<void> {
    await this.thread.use((calls) => calls.warm()).catch(() => undefined);
  }

  /** Ends the thread and rejects the calls in progress. A later call starts it again. */
  close(): Promise<void> {
    return this.thread.stop(new Refusal('Transcription was stopped.'));
  }
}
