import { Refusal } from '../api/language.ts';

/** A host that was started before an upgrade still runs. */
export class OtherVersionRunning extends Refusal {
  /** A hook's chunks each have their own copy of the class. */
  override readonly name = 'OtherVersionRunning';

  constructor() {
    super(
      'Another version of Pickle HUD is still running. Quit it, or stop “pickle serve”, and start it again.',
    );
  }
}
