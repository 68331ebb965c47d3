import type { PickleModel } from '../state/model.ts';
import { isWorking } from '../state/state.ts';

/** The rest after a look is this many times as long as the look, so a large tree costs the same share of a core. */
const REST_FACTOR = 30;
const MIN_REST_MS = 1000;
const MAX_REST_MS = 15_000;

/**
 * Saves the files again and again during a turn. An agent that does not wait for us may have written to a file by the
 * time that we hear of its call, and what the person had saved there since the last snapshot would pass for its work.
 */
export class InterimSnapshots {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly model: PickleModel) {}

  /** They end by themselves when the work does. */
  start(root: string, restMs: number = MIN_REST_MS): void {
    this.stop();
    const timer = setTimeout(() => void look(), restMs);
    this.timer = timer;
    const look = async (): Promise<void> => {
      const { state, services } = this.model;
      if (!isWorking(state)) return;
      const startedAt = performance.now();
      // A question can wait for hours. The next call reports any failure.
      if (state.activity.questions.length === 0)
        await services.files.takeBetweenCalls(root).catch(() => undefined);
      const rest = (performance.now() - startedAt) * REST_FACTOR;
      if (this.timer === timer) this.start(root, Math.min(Math.max(rest, MIN_REST_MS), MAX_REST_MS));
    };
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
