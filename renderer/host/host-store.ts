import { create } from 'zustand';
import { setLanguage } from '../../electron/api/language.ts';
import type { Change, Snapshot } from '../../electron/api/methods/host.ts';
import type { PickleSummary } from '../../electron/api/model/pickle.ts';
import { afterChange } from '../../electron/api/methods/snapshot.ts';
import { bridge, call } from './bridge.ts';

/** Filled by `mirrorHost` before any page is drawn. */
export const useHost = create<Snapshot>(() => ({}) as Snapshot);

function show(snapshot: Snapshot): void {
  const { language, settings } = snapshot.shared;
  const page = document.documentElement;
  // Setting either restyles the whole page, even to the same value.
  if (page.lang !== language) setLanguage((page.lang = language));
  if (page.dataset.textSize !== settings.textSize) page.dataset.textSize = settings.textSize;
  useHost.setState(snapshot);
}

export async function mirrorHost(): Promise<void> {
  let early: (Change & { seq: number })[] | undefined = [];
  bridge.listen((event) => {
    if (!('seq' in event)) return;
    if (early) early.push(event);
    else show(afterChange(useHost.getState(), event));
  });
  const snapshot = await call('snapshot', {});
  show(early.reduce(afterChange, snapshot));
  early = undefined;
}

export function usePickle(id: string | undefined): PickleSummary | undefined {
  return useHost((host) => host.pickles.find((pickle) => pickle.id === id));
}

export function isMac(): boolean {
  return useHost.getState().shared.platform === 'darwin';
}
