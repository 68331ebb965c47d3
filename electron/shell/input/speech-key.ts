import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeStorage } from 'electron';
import { isKeptSecret } from '../../../native/os/keyring.ts';
import { Refusal } from '../../api/language.ts';

interface Saved {
  origin: string;
  encrypted: string;
}

/* eslint-disable @typescript-eslint/no-deprecated -- Electron 39 has only these calls, and 46 only the others */
const hasAsyncCalls = (): boolean => typeof safeStorage.encryptStringAsync === 'function';

async function encrypt(key: string): Promise<Buffer | undefined> {
  if (!hasAsyncCalls())
    return safeStorage.isEncryptionAvailable() ? safeStorage.encryptString(key) : undefined;
  if (!(await safeStorage.isAsyncEncryptionAvailable())) return undefined;
  const encrypted = await safeStorage.encryptStringAsync(key);
  return isKeptSecret(encrypted) ? encrypted : undefined;
}

async function decrypt(encrypted: Buffer): Promise<string> {
  return hasAsyncCalls()
    ? (await safeStorage.decryptStringAsync(encrypted)).result
    : safeStorage.decryptString(encrypted);
}
/* eslint-enable @typescript-eslint/no-deprecated */

/** The transcription endpoint's key. It is tied to one origin, so a changed address is never sent it. */
export class SpeechKey {
  private readonly file: string;

  constructor(dataFolder: string) {
    this.file = join(dataFolder, 'speech-key.json');
  }

  isSavedFor(url: string): boolean {
    return this.savedFor(url) !== undefined;
  }

  async read(url: string): Promise<string | undefined> {
    const saved = this.savedFor(url);
    return saved && decrypt(Buffer.from(saved.encrypted, 'base64'));
  }

  /** An empty key removes the saved one. */
  async save(url: string, key: string): Promise<void> {
    if (!key) {
      rmSync(this.file, { force: true });
      return;
    }
    const encrypted = await encrypt(key);
    if (!encrypted) {
      throw new Refusal(
        'There is no keyring to keep the key in. Start GNOME Keyring or KWallet, then restart the app.',
      );
    }
    const saved: Saved = {
      origin: new URL(url).origin,
      encrypted: encrypted.toString('base64'),
    };
    writeFileSync(this.file, JSON.stringify(saved), { mode: 0o600, flush: true });
  }

  private savedFor(url: string): Saved | undefined {
    const saved = existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as Saved) : undefined;
    return saved?.origin === URL.parse(url)?.origin ? saved : undefined;
  }
}
