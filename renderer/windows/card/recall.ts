// ↑ in an empty composer brings back earlier prompts. It never replaces what the person has typed or edited.
import { call } from '../../host/bridge.ts';
import { id } from './card-store.ts';
import { editDraft, useDraft } from './draft-store.ts';

/** The empty composer, then the prompts from the newest on. */
let texts = [''];
let shown = 0;
let lastStep = Promise.resolve();

/** The composer holds an earlier prompt, as it was. */
export function isRecalled(text: string): boolean {
  return shown > 0 && texts[shown] === text;
}

async function step(by: 1 | -1): Promise<void> {
  if (by === 1 && useDraft.getState().text === '')
    [texts, shown] = [['', ...(await call('recentPrompts', { id }))], 0];
  const text = texts[shown + by];
  if (text === undefined || useDraft.getState().text !== texts[shown]) return;
  shown += by;
  editDraft({ text });
}

/** Keys that come before the prompts do wait their turn. */
export function recall(way: 'older' | 'newer'): Promise<void> {
  return (lastStep = lastStep.catch(() => undefined).then(() => step(way === 'older' ? 1 : -1)));
}
