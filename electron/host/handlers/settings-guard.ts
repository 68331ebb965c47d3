import { transcriptionUrl } from '../../../native/speech/remote.ts';
import { Refusal } from '../../api/language.ts';
import type { Settings } from '../../api/settings/settings.ts';
import { conflictOf, SHORTCUT_ACTIONS } from '../../api/settings/shortcuts.ts';
import { refuseBrokenPatterns } from '../../handoff/redaction/own-patterns.ts';

/** Refuses values that are well formed and still cannot work. */
export function checkSettings(
  { shortcuts, speech, redactPatterns = [] }: Partial<Settings>,
  now: Settings,
  platform: string,
): void {
  for (const action of SHORTCUT_ACTIONS) {
    const changed = shortcuts && JSON.stringify(shortcuts[action]) !== JSON.stringify(now.shortcuts[action]);
    const conflict = changed && conflictOf(shortcuts, action, shortcuts[action], platform);
    if (conflict) throw new Refusal(conflict.text, conflict.values);
  }
  if (speech?.url) transcriptionUrl(speech);
  // Only new ones, so that broken ones which are already stored can be removed one at a time.
  refuseBrokenPatterns(redactPatterns.filter((pattern) => !now.redactPatterns.includes(pattern)));
}
