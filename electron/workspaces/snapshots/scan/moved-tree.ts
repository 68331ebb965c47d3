import { isRepository } from '../../../base/paths.ts';
import { onDisk } from '../entry.ts';
import type { Vault } from '../vault/vault.ts';
import { stampOf, statsOf } from './stamps.ts';

/** A file keeps its stamp only when a folder above it is renamed, so a clone or a copy is never taken for the work tree. */
export function hasMovedTo(root: string, vault: Vault): boolean {
  if (!vault.root || (vault.root !== root && isRepository(vault.root))) return false;
  const { paths, stamps } = vault.stamps();
  return paths.some((path, at) => {
    const stats = statsOf(onDisk(root, path));
    return stats !== undefined && stampOf(stats) === stamps[at];
  });
}
