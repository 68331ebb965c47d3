import { EMPTY_DRAFT, slashWordOf } from '../../api/model/draft.ts';
import { Refusal } from '../../api/language.ts';
import type { InputMethods } from '../../api/methods/input.ts';
import { recipientOf } from '../../api/settings/routing.ts';
import type { Handlers } from '../../api/methods/table.ts';
import type { Core } from '../core.ts';
import type { Client } from '../dock/mirror.ts';
import { isStrayCommand } from './reading.ts';
import { unsentHandlers } from './unsent.ts';
import type { SpeechToText } from '../speech-to-text.ts';

const QUICK_INPUT = 'quick-input';

export function inputHandlers(core: Core, speech: SpeechToText): Handlers<InputMethods, Client> {
  const { fleet, store } = core;
  return {
    ...unsentHandlers(core),
    pin: ({ id, once }) => {
      const pickle = fleet.find(id);
      pickle.require('pin');
      core.updateSettings(once ? { nextTarget: pickle.id } : { pinned: pickle.id });
      return pickle.summary();
    },
    unpin: ({ only }) => core.updateSettings(only ? { [only]: null } : { pinned: null, nextTarget: null }),

    ask: async ({ text, images, to = recipientOf(core.settings), fromDraft }) => {
      const pickle = fleet.find(to);
      if (fromDraft && slashWordOf(text) && (await isStrayCommand(pickle, text)))
        throw new Refusal('That command is not known here. To send it as a message, put a space before it.');
      const usesUp = core.settings.nextTarget === pickle.id;
      const commit = (...writes: (() => void)[]): void =>
        store.writeDurably(() => {
          for (const write of writes) write();
          if (fromDraft) store.drafts.save(QUICK_INPUT, EMPTY_DRAFT);
        });
      const within = (enqueue: () => void): void => {
        if (usesUp) core.updateSettings({ nextTarget: null }, (disarm) => commit(enqueue, disarm));
        else commit(enqueue);
      };
      await pickle.send({ text, images, mode: core.settings.routedInput, within });
      return pickle.summary();
    },
    quickDraft: () => store.drafts.of(QUICK_INPUT),
    saveQuickDraft: (draft) => store.write(() => store.drafts.save(QUICK_INPUT, draft)),

    warmSpeech: () => speech.warm(),
    transcribe: ({ samples, partial }) => (partial ? speech.wordsSoFar(samples) : speech.transcribe(samples)),
    transcribeFile: ({ file }) => speech.transcribeFile(file),

    checkDesktop: ({ check }) => {
      if (!core.desktop)
        throw new Refusal('“pickle serve” is hosting without windows. Stop it, then open the app.');
      return core.desktop.problemWith(check);
    },
  };
}
