/* eslint-disable @typescript-eslint/no-deprecated -- Electron 39 lacks the asynchronous calls of safeStorage */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeStorage } from 'electron';
import { Refusal } from '../../api/language.ts';

interface Saved {
  origin: string;
  encrypted: string;
}

/** The transcription endpoint's key. It is tied to one origin, so a changed address is never sent it. */
export class SpeechKey {
  private readonly file: string;

  constructor(dataFolder: string) {
    this.file = join(dataFolder, 'speech-key.json');
  }

  isSavedFor(url: string): boolean {
    return this.savedFor(url) !== undefined;
  }

  read(url: string): string | undefined {
    const saved = this.savedFor(url);
    return saved && safeStorage.decryptString(Buffer.from(saved.encrypted, 'base64'));
  }

  /** An empty key removes the saved one. */
  save(url: string, key: string): void {
    if (!key) {
      rmSync(this.file, { force: true });
      return;
    }
    if (!safeStorage.isEncryptionAvailable()) {
      throw new Refusal(
        'There is no keyring to keep the key in. Start GNOME Keyring or KWallet, then restart the app.',
      );
    }
    const saved: Saved = {
      origin: new URL(url).origin,
      encrypted: safeStorage.encryptString(key).toString('base64'),
    };
    writeFileSync(this.file, JSON.stringify(saved), { mode: 0o600, flush: true });
  }

  private savedFor(url: string): Saved | undefined {
    const saved = existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as Saved) : undefined;
    return saved?.origin === URL.parse(url)?.origin ? saved : undefined;
  }
}
