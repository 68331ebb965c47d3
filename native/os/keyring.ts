/** With no keyring, Chromium on Linux encrypts with a key that everyone knows, and tags the result so. */
export function isKeptSecret(encrypted: Buffer, platform: NodeJS.Platform = process.platform): boolean {
  return platform !== 'linux' || encrypted.toString('latin1', 0, 3) !== 'v10';
}
