import type { RowPlace } from '../../kit/blocks.ts';
import type { Timeline } from '../../kit/timeline.ts';
import { withoutDirectives } from './directives.ts';
import { readableReply } from './review.ts';

/** Codex takes these out of a reply before it shows one. */
const MARKUP = /\s*<(proposed_plan|oai-mem-citation)>[^]*?<\/\1>/g;

/** A reply is written as an event and as the model's item, in either order, or by some builds as the item alone. */
export class Replies {
  private eventsAhead = 0;
  /** The last reply, while no event has repeated it. */
  private itemAlone: { id: string; text: string } | undefined;

  constructor(private readonly timeline: Timeline) {}

  turnStarted(): void {
    this.eventsAhead = 0;
    this.itemAlone = undefined;
  }

  event(place: RowPlace, text: string, final: boolean): void {
    const repeats = this.itemAlone?.text.trim() === text.trim();
    this.itemAlone = undefined;
    if (repeats) return;
    this.eventsAhead++;
    this.timeline.addReply(place, readableReply(withoutDirectives(text)), final);
  }

  /** Returns whether it was news. */
  item(place: () => RowPlace, sent: string, final: boolean): boolean {
    if (this.eventsAhead > 0) {
      this.eventsAhead--;
      return false;
    }
    const [own, text] = [place(), sent.replace(MARKUP, '')];
    this.itemAlone = { id: own.id, text };
    this.timeline.addReply(own, readableReply(withoutDirectives(text)), final);
    return true;
  }

  /** A compaction's summary is first written as an item alone. Returns whether there was one to take back. */
  takeBack(summary: string): boolean {
    const { timeline, itemAlone } = this;
    if (!itemAlone || timeline.rows.at(-1)?.id !== itemAlone.id || !summary.includes(itemAlone.text.trim()))
      return false;
    timeline.truncate(timeline.rows.length - 1);
    return true;
  }
}
