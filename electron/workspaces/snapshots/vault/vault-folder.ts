import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Refusal } from '../../../api/language.ts';
import { Vault } from './vault.ts';

/** The vaults of all work trees, a file each. Calls on one run one at a time, in the order made. */
export class VaultFolder {
  private readonly lastCalls = new Map<string, Promise<unknown>>();

  constructor(private readonly folder: string) {}

  fileFor(root: string): string {
    return join(this.folder, `${createHash('sha256').update(root).digest('hex').slice(0, 32)}.db`);
  }

  /** With those that an earlier call may yet make, or move a vault to. */
  files(): string[] {
    return [...new Set([...this.onDisk(), ...this.lastCalls.keys()])];
  }

  /** Makes the vault if need be. */
  use<Result>(file: string, work: (vault: Vault) => Result | Promise<Result>): Promise<Result> {
    return this.inOrder(file, () => this.open(file, work));
  }

  /** Undefined if there is no such vault. */
  peek<Result>(file: string, work: (vault: Vault) => Result): Promise<Result | undefined> {
    return this.inOrder(file, async () => (existsSync(file) ? this.open(file, work) : undefined));
  }

  /** Gives a work tree that has no vault the first that `isItsOwn`. */
  adopt(root: string, isItsOwn: (vault: Vault) => boolean): Promise<void> {
    const own = this.fileFor(root);
    const claim = (vault: Vault): boolean => {
      if (!isItsOwn(vault)) return false;
      vault.setRoot(root);
      return true;
    };
    return this.inOrder(own, async () => {
      for (const file of existsSync(own) ? [] : this.onDisk()) {
        await this.inOrder(file, async () => {
          // A damaged vault must not stop the others.
          if (existsSync(file) && (await this.open(file, claim).catch(() => false))) renameSync(file, own);
        });
        if (existsSync(own)) return;
      }
    });
  }

  /** Deletes the vault if nothing is left in it. */
  shrink(file: string, drop: (vault: Vault) => void): Promise<void> {
    return this.inOrder(file, async () => {
      const isSpent = (vault: Vault): boolean => {
        drop(vault);
        return vault.isSpent();
      };
      if (existsSync(file) && (await this.open(file, isSpent))) rmSync(file);
    });
  }

  /** Drops the oldest snapshots of any work tree, one at a time. What undo needs is never dropped. */
  async shrinkTo(maxBytes: number): Promise<void> {
    const size = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    while (this.onDisk().reduce((sum, file) => sum + size(file), 0) > maxBytes) {
      let oldest: { file: string; at: number } | undefined;
      for (const file of this.files()) {
        // A damaged vault must not stop the others.
        const at = await this.peek(file, (vault) => vault.oldestTurnAt()).catch(() => null);
        if (at != null && at < (oldest?.at ?? Infinity)) oldest = { file, at };
      }
      if (!oldest) return;
      await this.shrink(oldest.file, (vault) => vault.dropOldestTurn());
    }
  }

  private onDisk(): string[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names.filter((name) => name.endsWith('.db')).map((name) => join(this.folder, name));
  }

  private inOrder<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
    const call = (this.lastCalls.get(file) ?? Promise.resolve()).then(work, work);
    this.lastCalls.set(file, call);
    return call;
  }

  private async open<Result>(
    file: string,
    work: (vault: Vault) => Result | Promise<Result>,
  ): Promise<Result> {
    let vault: Vault | undefined;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      return await work((vault = new Vault(file)));
    } catch (error) {
      if (!(error instanceof Sqlite.SqliteError)) throw error;
      throw new Refusal('The file snapshots in {{file}} cannot be used ({{cause}}).', {
        file,
        cause: error.message,
      });
    } finally {
      vault?.close();
    }
  }
}
