import { causeOf, phrase, verbatim } from '../api/language.ts';
import { folderName } from '../api/wording/words.ts';
import { shown } from './activity.ts';
import type { PiEvent } from '../agents/pi/run/process.ts';
import type { PickleState } from './state.ts';

/** Shows what a Pi extension has to say to the person. The event is already part of `state.activity`. */
export function presentExtensionEvent(state: PickleState, event: PiEvent): void {
  if (event.type === 'extension_error') {
    const values = { name: folderName(event.extensionPath), cause: event.error };
    state.note('error', phrase('The extension {{name}} failed: {{cause}}', values));
  }
  if (event.type !== 'extension_ui_request') return;

  const question = state.activity.questions.find(({ id }) => id === event.id);
  if (question) {
    state.remember({ unread: true });
    state.around.alert({ kind: 'question', pickle: state.summary(), text: question.title });
    // Pi answers for the person when the time is up, and does not say so.
    const timeout = 'timeout' in event ? event.timeout : undefined;
    if (timeout) setTimeout(() => state.happen({ type: 'question_closed', id: event.id }), timeout).unref();
  } else if (event.method === 'notify') {
    state.note(event.notifyType === 'error' ? 'error' : 'system', verbatim(shown(event.message)));
  } else if (event.method === 'set_editor_text' && event.text) {
    try {
      state.draft.insert({ text: event.text, images: [] });
    } catch (error) {
      state.note('error', verbatim(`${causeOf(error)}\n\n${event.text}`));
    }
  }
}
