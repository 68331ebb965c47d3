import { isRepository } from '../../../base/paths.ts';
import { onDisk } from '../entry.ts';
import type { Vault } from '../vault/vault.ts';
import { stampOf, statsOf } from './stamps.ts';

/** Every new work tree is set against the vault of every removed one, on the main thread. */
const SAMPLE_FILES = 100;

/** A file keeps its stamp only when a folder above it is renamed, so a clone or a copy is never taken for the work tree. */
export function hasMovedTo(root: string, vault: Vault): boolean {
  if (!vault.root || (vault.root !== root && isRepository(vault.root))) return false;
  return vault
    .someStamps(SAMPLE_FILES)
    .some(({ path, stamp }) => stampOf(statsOf(onDisk(root, path))) === stamp);
}
