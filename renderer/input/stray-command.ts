import { Refusal } from '../../electron/api/language.ts';
import { slashWordOf } from '../../electron/api/model/draft.ts';
import { call } from '../host/bridge.ts';

/** For fields other than a card's composer, which carry out no commands of their own. */
export async function refuseStrayCommand(id: string, text: string): Promise<void> {
  if (slashWordOf(text) && (await call('isStrayCommand', { id, text })))
    throw new Refusal('That command is not known here. To send it as a message, put a space before it.');
}
