import { type Entry, isSame, isSaved } from '../snapshots/entry.ts';
import { hashOf, type Vault } from '../snapshots/vault/vault.ts';
import { mergeTexts } from '../line-edits.ts';

export const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** A file at one moment. Null is nothing there. */
export type Version = Entry | null;

export type Copies = [hash: string, bytes: Buffer][];

export function isExecutable(version: Version): boolean {
  return ((version?.mode ?? 0) & 0o100) !== 0;
}

/** Of the permission bits, git keeps one. */
export function isSameToGit(a: Version, b: Version): boolean {
  return a?.kind === b?.kind && a?.hash === b?.hash && isExecutable(a) === isExecutable(b);
}

/** The bytes of some versions: those in the vault, and those read or merged since, which stay out of it. */
export class Contents {
  private readonly known: Map<string, Buffer>;

  constructor(
    private readonly vault: Vault | undefined,
    copies: Copies = [],
  ) {
    this.known = new Map(copies);
  }

  /** Those of these versions that would be lost with this object. */
  copiesOf(versions: readonly Version[]): Copies {
    return [...this.known].filter(
      ([hash]) => versions.some((version) => version?.hash === hash) && !this.vault?.has(hash),
    );
  }

  save(bytes: Buffer): Promise<string> {
    const hash = hashOf(bytes);
    this.known.set(hash, bytes);
    return Promise.resolve(hash);
  }

  /** Undefined where we hold no copy. */
  async bytesOf(version: Version): Promise<Buffer | undefined> {
    if (!version) return Buffer.alloc(0);
    if (!isSaved(version) || version.hash === null) return undefined;
    if (!this.known.has(version.hash) && this.vault?.has(version.hash))
      this.known.set(version.hash, await this.vault.load(version));
    return this.known.get(version.hash);
  }

  /** One character a byte, so that a merge keeps any encoding as it is. Undefined unless all of them are text. */
  async textsOf<Versions extends Version[]>(
    ...versions: Versions
  ): Promise<{ [At in keyof Versions]: string } | undefined> {
    const all = await Promise.all(versions.map((version) => this.bytesOf(version)));
    if (!all.every((bytes) => bytes && bytes.length <= MAX_TEXT_BYTES && !bytes.includes(0)))
      return undefined;
    return all.map((bytes) => bytes?.toString('latin1')) as { [At in keyof Versions]: string };
  }

  /** Both sides' changes to `base`. Undefined where they conflict. */
  async merge(base: Version, ours: Version, theirs: Version): Promise<Version | undefined> {
    if (isSame(base, ours)) return theirs;
    if (isSame(base, theirs) || isSame(ours, theirs)) return ours;
    if (base?.kind !== 'file' || theirs?.kind !== 'file' || (ours && ours.kind !== 'file')) return undefined;
    const mode = !ours || ours.mode === base.mode ? theirs.mode : ours.mode;
    if (ours?.hash === base.hash) return { ...theirs, mode };
    if (ours && theirs.hash === base.hash) return { ...ours, mode };
    const texts = await this.textsOf(base, ours, theirs);
    const merged = texts && mergeTexts(...texts);
    if (merged === undefined) return undefined;
    if (!ours && merged === '') return null;
    return { kind: 'file', mode, hash: await this.save(Buffer.from(merged, 'latin1')) };
  }
}
