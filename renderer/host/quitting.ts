import { bridge, desk } from './bridge.ts';

const saves: (() => Promise<unknown>)[] = [];

/** For input that is not stored as it comes. */
export function saveOnQuit(save: () => Promise<unknown>): void {
  saves.push(save);
}

bridge.listen((event) => {
  if (event.type !== 'quitting') return;
  // An edit in progress is kept when its field is left, which a hidden window does not announce.
  document.activeElement?.dispatchEvent(new FocusEvent('focusout', { bubbles: true }));
  // Calls arrive in order, so this one comes after every draft.
  void Promise.allSettled(saves.map((save) => save())).then(() => desk('saved', {}));
});
