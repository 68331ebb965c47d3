import type { ReviewDraft } from '../api/model/changes.ts';
import type { Database } from './database.ts';
import { DraftTable } from './drafts.ts';

const ownerOf = (id: string): string => `${id} review`;

/** Comments and a commit message, kept as a draft of their own: a watched session's outlive its place in the dock. */
export class ReviewDrafts {
  private readonly drafts: DraftTable;

  constructor(private readonly db: Database) {
    this.drafts = new DraftTable(db);
  }

  of(id: string): ReviewDraft {
    const { text } = this.drafts.of(ownerOf(id));
    return text ? (JSON.parse(text) as ReviewDraft) : { comments: [], message: null };
  }

  update(id: string, patch: Partial<ReviewDraft>): void {
    this.drafts.save(ownerOf(id), { text: JSON.stringify({ ...this.of(id), ...patch }), images: [] });
  }

  forget(id: string): void {
    this.db.prepare('DELETE FROM drafts WHERE owner = ?').run(ownerOf(id));
  }
}
