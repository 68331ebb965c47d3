import { useEffect, useSyncExternalStore } from 'react';
import { create } from 'zustand';
import type { IndexProgress } from '../../electron/api/model/catalog.ts';
import { type Phrase, phraseOf } from '../../electron/api/language.ts';
import { call } from './bridge.ts';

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
    try {
      const after = useNews.getState().revision;
      const { revision, changed, indexing } = await call('sessionNews', { after }, signal);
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
      if (isOver()) return;
      useNews.setState({ failure: phraseOf(error) });
      await pause(RETRY_MS);
    }
  }
}

function onVisibilityChange(tell: () => void): () => void {
  document.addEventListener('visibilitychange', tell);
  return () => document.removeEventListener('visibilitychange', tell);
}

/** Keeps `useNews` current while the caller is on screen. A browser has six connections for all of its tabs. */
export function useFollowedNews(): void {
  const isHidden = useSyncExternalStore(onVisibilityChange, () => document.hidden);
  useEffect(() => {
    if (isHidden) return undefined;
    const following = new AbortController();
    void follow(following.signal);
    return () => following.abort();
  }, [isHidden]);
}
