import { readFile, stat } from 'node:fs/promises';
import { transcribeRemotely } from '../../native/speech/remote.ts';
import { Transcriber } from '../../native/speech/transcriber.ts';
import { causeOf, Refusal } from '../api/language.ts';
import type { Core } from './core.ts';

/** Ten minutes of 48 kHz stereo at 32 bits, with room to spare. */
const MAX_WAV_BYTES = 256 * 2 ** 20;

/** Speech to text, by the engine that the settings choose. */
export class SpeechToText {
  private readonly transcriber = new Transcriber();

  constructor(private readonly core: Pick<Core, 'settings' | 'desktop'>) {}

  private get onDevice(): boolean {
    return this.core.settings.speech.engine === 'device';
  }

  async warm(): Promise<void> {
    if (this.onDevice) await this.transcriber.warm();
  }

  /** An endpoint gets a recording once, when the person has finished it. */
  async wordsSoFar(samples: Float32Array): Promise<string | null> {
    return (this.onDevice ? await this.transcriber.wordsSoFar(samples) : null) ?? null;
  }

  async transcribe(samples: Float32Array): Promise<string> {
    if (this.onDevice) return this.transcriber.transcribe(samples);
    const { url, model, language } = this.core.settings.speech;
    return transcribeRemotely(samples, {
      url,
      model,
      language,
      key: await this.core.desktop?.speechKey(url),
    });
  }

  async transcribeFile(file: string): Promise<string> {
    const unreadable = (error: unknown): never => {
      throw new Refusal('{{file}} cannot be read: {{cause}}', { file, cause: causeOf(error) });
    };
    const stats = await stat(file).catch(unreadable);
    if (!stats.isFile() || stats.size > MAX_WAV_BYTES) {
      throw new Refusal('{{file}} must be a WAV file of at most {{size}} MB.', {
        file,
        size: MAX_WAV_BYTES / 2 ** 20,
      });
    }
    return this.transcribe(await this.transcriber.readWav(await readFile(file).catch(unreadable)));
  }

  close(): Promise<void> {
    return this.transcriber.close();
  }
}
