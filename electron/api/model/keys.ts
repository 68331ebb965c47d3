/** A Latin letter follows the layout; under a Korean or Russian one, the key's position stands in. */
export function letterOf({ key, code }: { key: string; code: string }): string {
  return (/^[ -~]$/.test(key) ? key : code.replace('Key', '')).toLowerCase();
}
