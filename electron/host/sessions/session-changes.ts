import type { IndexProgress } from '../../api/model/catalog.ts';
import type { SessionNews } from '../../api/model/session-views.ts';
import type { LiveCatalog } from '../../sessions/worker/live-catalog.ts';
import { projectFolderOf } from '../../workspaces/worktree-paths.ts';

/** Shorter than the patience of browsers and proxies. */
const LONGEST_WAIT_MS = 25_000;

/** Numbers the catalog's events, so that a page can ask for what it has missed over any transport. */
export class SessionChanges {
  private revision = 0;
  private indexing: IndexProgress | null = { done: 0, total: 0 };
  private readonly changedAt = new Map<string, number>();
  private readonly folders = new Map<string, string>();
  private readonly waiting = new Set<() => void>();

  constructor(catalog: LiveCatalog) {
    catalog.on('session', (event) => {
      const id = event.kind === 'vanished' ? event.id : event.session.id;
      if (event.kind !== 'vanished' && event.session.cwd)
        this.folders.set(id, projectFolderOf(event.session.cwd));
      else this.folders.delete(id);
      this.note(id);
    });
    catalog.on('progress', (progress) => this.progressed(progress.done < progress.total ? progress : null));
    catalog.on('ready', () => this.progressed(null));
  }

  note(id: string): void {
    this.changedAt.set(id, this.advance());
  }

  projects(): string[] {
    return [...new Set(this.folders.values())].sort();
  }

  async news(after?: number): Promise<SessionNews> {
    if (after === this.revision) await this.nextChange();
    const changed =
      after === undefined
        ? []
        : [...this.changedAt].flatMap(([id, revision]) => (revision > after ? id : []));
    return { revision: this.revision, changed, indexing: this.indexing };
  }

  private nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, LONGEST_WAIT_MS).unref();
      this.waiting.add(wake);
    });
  }

  private progressed(indexing: IndexProgress | null): void {
    this.indexing = indexing;
    this.advance();
  }

  private advance(): number {
    for (const wake of this.waiting) wake();
    return ++this.revision;
  }
}
