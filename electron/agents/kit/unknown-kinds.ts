import type { Transcript } from '../../api/model/session.ts';

/** Damage can make up any number of kinds, of any length. */
const MAX_KINDS = 100;
const MAX_NAME_CHARS = 60;

/** Tests for the kinds in a list that spaces part. A `*` stands for any text. */
export function kindsIn(list: string): (kind: unknown) => boolean {
  const pattern = new RegExp(
    `^(${list.trim().replaceAll('.', '\\.').replaceAll('*', '.*').replace(/\s+/g, '|')})$`,
  );
  return (kind) => typeof kind === 'string' && pattern.test(kind);
}

/** Safe to print, since it comes from a file. */
function nameOf(part: unknown): string {
  return typeof part === 'string' && part ? part.slice(0, MAX_NAME_CHARS).replace(/[^\w.:$-]/g, '?') : '?';
}

/** Counts what a reader neither understood nor knowingly ignores, so that a change of format is seen. */
export class UnknownKinds {
  private readonly counts = new Map<string, number>();

  /** The record's type, and then whatever narrows it. */
  add(...parts: unknown[]): void {
    const name = parts.map(nameOf).join('/');
    const kind = this.counts.size < MAX_KINDS || this.counts.has(name) ? name : '…';
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
  }

  totals(): Pick<Transcript, 'unknownKinds'> {
    return this.counts.size ? { unknownKinds: Object.fromEntries(this.counts) } : {};
  }
}

export function sumOfKinds(counts: readonly Transcript['unknownKinds'][]): Pick<Transcript, 'unknownKinds'> {
  const sum = new Map<string, number>();
  for (const [kind, count] of counts.flatMap((some) => Object.entries(some ?? {})))
    sum.set(kind, (sum.get(kind) ?? 0) + count);
  return sum.size ? { unknownKinds: Object.fromEntries(sum) } : {};
}
