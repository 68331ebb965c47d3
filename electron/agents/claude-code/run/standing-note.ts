import type { JsonObject } from '../../../base/json.ts';

/** Of more than 10,000 characters from one hook, it shows the model only the start. So several hooks share a note. */
export const NOTE_HOOKS = ['0', '1', '2', '3'];
const PART = /[^]{1,9000}(?:\n|$)|[^]{9000}/gu;

/** Gives the model the note after each summary, and again whenever it has changed since. */
export class StandingNote {
  /** What each hook has told it since the last summary. */
  private readonly told = new Map<string, string>();

  constructor(
    public text: string,
    private hasSummary: boolean,
  ) {}

  /** The answer to a `SessionStart` or `UserPromptSubmit` hook. The first fires after a compaction, even within a turn. */
  answer(hookId: string, { hook_event_name: hookEventName, source }: JsonObject): object {
    if (source === 'compact') {
      this.hasSummary = true;
      this.told.delete(hookId);
    }
    const parts = this.text.match(PART) ?? [];
    const index = Number(hookId);
    const additionalContext = parts
      .slice(index, hookId === NOTE_HOOKS.at(-1) ? undefined : index + 1)
      .join('');
    if (!this.hasSummary || !additionalContext || this.told.get(hookId) === additionalContext) return {};
    this.told.set(hookId, additionalContext);
    return { hookSpecificOutput: { hookEventName, additionalContext } };
  }

  /** The model's context has been cut back, perhaps to before the note. */
  forgetTold(): void {
    this.told.clear();
  }
}
