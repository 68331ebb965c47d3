import { bridge, desk } from './bridge.ts';

const saves: (() => Promise<unknown>)[] = [];

/** For input that is not stored as it comes. */
export function saveOnQuit(save: () => Promise<unknown>): void {
  saves.push(save);
}

bridge.listen((event) => {
  if (event.type !== 'quitting') return;
  const saving = saves.map((save) => save());
  // Some fields keep their edit when the window closes, which one that is destroyed does not announce.
  dispatchEvent(new Event('beforeunload'));
  // Calls arrive in order, so this one comes after every draft.
  void Promise.allSettled(saving).then(() => desk('saved', {}));
});
