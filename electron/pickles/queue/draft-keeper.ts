import { withInsert } from '../../api/model/draft.ts';
import type { Draft, DraftContent, DraftInsert } from '../../api/model/pickle.ts';
import type { Store } from '../../store/store.ts';

/**
 * One composer's draft. The window and the host both write to it, so the window says how many of the host's
 * inserts it has seen, and the rest are applied on top: neither overwrites the other.
 */
export class DraftKeeper {
  current: Draft;

  constructor(
    private readonly store: Store,
    private readonly owner: string,
    private readonly onInsert: () => void,
  ) {
    this.current = { ...store.drafts.of(owner), inserts: [] };
  }

  /** `alongside` joins the transaction, so that text moves between draft and queue in one step. */
  replace(content: DraftContent, seenInserts: number, alongside?: () => void): void {
    const { inserts } = this.current;
    this.write({ ...inserts.slice(seenInserts).reduce(withInsert, content), inserts }, alongside);
  }

  insert(content: DraftInsert, alongside?: () => void): void {
    this.write(
      { ...withInsert(this.current, content), inserts: [...this.current.inserts, content] },
      alongside,
    );
    this.onInsert();
  }

  private write(draft: Draft, alongside?: () => void): void {
    const save = (): void => {
      this.store.drafts.save(this.owner, draft);
      alongside?.();
    };
    // Each keystroke is saved, and need not wait for the disk.
    if (alongside) this.store.writeDurably(save);
    else this.store.write(save);
    this.current = draft;
  }
}
