// Shares the reading of many sources between this thread and helpers.
import { availableParallelism } from 'node:os';
import type { SessionSource } from '../../agents/agent.ts';
import type { IndexProgress } from '../../api/model/catalog.ts';
import type { Helper } from './helper.ts';

/** A helper has up to this many requests waiting, to keep it busy while this thread writes. */
const HELPER_READS = 96;
/** More would wait for the one thread that writes. */
const MAX_HELPERS = 3;
/** Fewer sources are read before a helper has started. */
const SOURCES_PER_HELPER = 64;

export interface ReadingOptions {
  onProgress?: (progress: IndexProgress) => void;
  /** Asked before each source, newest first. True ends the reading. */
  enough?: (next: SessionSource) => boolean | Promise<boolean>;
}

interface Readers {
  read(source: SessionSource, helper?: Helper): Promise<void>;
  isStopped(): boolean;
  /** Without it, this thread reads everything. */
  startHelper?: () => Helper;
}

export async function shareOut(
  sources: readonly SessionSource[],
  readers: Readers,
  { onProgress, enough }: ReadingOptions,
): Promise<void> {
  const total = sources.length;
  let [next, done] = [0, 0];
  const helpers: Helper[] = [];
  const helping: Promise<unknown>[] = [];
  const work = async (helper?: Helper): Promise<void> => {
    for (let source = sources[next++]; source && !readers.isStopped(); source = sources[next++]) {
      if (await enough?.(source)) {
        next = total;
        return;
      }
      // A reading that may end early first has to show that it will not.
      if (next >= (enough ? SOURCES_PER_HELPER : 0) && helpers.length === 0) hire();
      await readers.read(source, helper);
      onProgress?.({ done: ++done, total });
      // Writing is a third of the work, and this thread's heap has no limit.
      if (!helper && helping.length > 1) return;
    }
  };
  const lanes = (length: number, helper?: Helper): Promise<unknown> =>
    Promise.all(Array.from({ length }, () => work(helper)));
  const hire = (): void => {
    const cores = availableParallelism();
    const wanted = Math.min(MAX_HELPERS, cores > 1 ? cores : 0, (total - next) / SOURCES_PER_HELPER);
    while (readers.startHelper && helpers.length + 1 <= wanted) {
      const helper = readers.startHelper();
      helpers.push(helper);
      void helper.ready.then(
        (ready) => ready && helping.push(lanes(Math.min(HELPER_READS, total / 8), helper)),
      );
    }
  };
  if (total) onProgress?.({ done, total });
  try {
    await work();
    await Promise.all(helping);
    // A third helper may have started meanwhile.
    await Promise.all(helping);
  } finally {
    for (const helper of helpers) helper.close();
  }
}
