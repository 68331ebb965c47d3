import type { Handlers } from '../../api/methods/table.ts';
import type { UnsentMethods } from '../../api/methods/unsent.ts';
import type { Core } from '../core.ts';
import type { Client } from '../dock/mirror.ts';

/** Making these also moves to the drafts what the last host left, since no field of its time is still open. */
export function unsentHandlers({ fleet, store }: Core): Handlers<UnsentMethods, Client> {
  const { unsent } = store;
  const typists = new WeakMap<Client, Set<string>>();

  /** If that fails, the words stay where they are until the next start. */
  function moveToDrafts(fields?: ReadonlySet<string>): void {
    for (const { field, id, text } of unsent.messages()) {
      if (fields && !fields.has(field)) continue;
      store.writeIfPossible(() => {
        unsent.drop(field);
        if (text.trim()) fleet.find(id).addToDraft(text);
      });
    }
  }

  function fieldsOf(client: Client): Set<string> {
    const known = typists.get(client);
    if (known) return known;
    const fields = new Set<string>();
    typists.set(client, fields);
    // On quitting, a window may be seen to go only after the store has closed.
    client.gone.addEventListener('abort', () => store.db.open && moveToDrafts(fields));
    return fields;
  }

  const replace: typeof unsent.add = (place, kind, text) =>
    store.write(() => {
      unsent.drop(place.field);
      unsent.add(place, kind, text);
    });

  moveToDrafts();
  return {
    keepMessage: ({ text, ...place }, client) => {
      fieldsOf(client).add(place.field);
      replace(place, 'message', text);
    },
    moveToDraft: ({ field }) => moveToDrafts(new Set([field])),
    keepValue: ({ text, ...place }) => replace(place, 'value', text),
    keptValue: ({ field }) => unsent.value(field),
    keepSpeech: ({ samples, ...place }) => store.write(() => unsent.add(place, 'speech', samples)),
    keptRecordings: ({ id }) => unsent.recordings(id),
    dropUnsent: ({ field }) => {
      const wasSpeech = store.write(() => unsent.drop(field));
      if (wasSpeech) store.emptyLog();
    },
  };
}
