import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** macOS allows 103 bytes. */
const MAX_SOCKET_PATH_BYTES = 100;

function usualAddress(dataFolder: string): string | undefined {
  const path = join(dataFolder, 'host.sock');
  return process.platform !== 'win32' && Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES ? path : undefined;
}

/** Where the data folder cannot hold the socket, this file names an address that nobody else can guess or open. */
function addressFile(dataFolder: string): string {
  return join(dataFolder, 'host.address');
}

/** Only for the holder of the data folder's lock. */
export function claimAddress(dataFolder: string): { address: string; release(): void } {
  const usual = usualAddress(dataFolder);
  if (usual) {
    rmSync(usual, { force: true });
    return { address: usual, release: () => undefined };
  }
  const windows = process.platform === 'win32';
  const address = windows
    ? `\\\\.\\pipe\\pickle-hud-${randomUUID()}`
    : join(mkdtempSync(join(tmpdir(), 'pickle-hud-')), 'host.sock');
  writeFileSync(addressFile(dataFolder), address, { mode: 0o600 });
  const release = (): void => {
    rmSync(addressFile(dataFolder), { force: true });
    if (!windows) rmSync(dirname(address), { recursive: true, force: true });
  };
  return { address, release };
}

export function findAddress(dataFolder: string): string {
  return usualAddress(dataFolder) ?? readFileSync(addressFile(dataFolder), 'utf8');
}
