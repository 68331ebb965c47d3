import { useEffect } from 'react';
import { create } from 'zustand';
import type { IndexProgress } from '../../../../electron/api/model/catalog.ts';
import { type Phrase, phraseOf } from '../../../../electron/api/language.ts';
import { call } from '../../../host/bridge.ts';

/** Changes that come faster than this are drawn together. */
const PACE_MS = 150;
const RETRY_MS = 3_000;

interface News {
  revision: number | undefined;
  /** The revision at which each session last changed. */
  changedAt: Record<string, number>;
  /** Epoch milliseconds. */
  heardAt: number;
  indexing: IndexProgress | null;
  failure: Phrase | null;
}

export const useNews = create<News>(() => ({
  revision: undefined,
  changedAt: {},
  heardAt: Date.now(),
  indexing: { done: 0, total: 0 },
  failure: null,
}));

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

async function follow(signal: AbortSignal): Promise<void> {
  const isOver = (): boolean => signal.aborted;
  while (!isOver()) {
    // A hidden page costs nothing, and leaves a browser's few connections to the others.
    if (document.hidden)
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
    try {
      const { revision, changed, indexing } = await call('sessionNews', {
        after: useNews.getState().revision,
      });
      if (isOver()) return;
      useNews.setState(({ changedAt }) => ({
        revision,
        indexing,
        heardAt: Date.now(),
        failure: null,
        changedAt: { ...changedAt, ...Object.fromEntries(changed.map((id) => [id, revision])) },
      }));
      await pause(PACE_MS);
    } catch (error) {
      useNews.setState({ failure: phraseOf(error) });
      await pause(RETRY_MS);
    }
  }
}

/** Keeps `useNews` current while the caller is on screen. */
export function useFollowedNews(): void {
  useEffect(() => {
    const following = new AbortController();
    void follow(following.signal);
    return () => following.abort();
  }, []);
}
