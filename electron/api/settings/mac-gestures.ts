// macOS has its own uses for our default gestures.
import { t } from '../language.ts';
import {
  type Binding,
  type Bindings,
  describeBinding,
  effectiveBinding,
  SHORTCUT_ACTIONS,
  type ShortcutAction,
} from './shortcuts.ts';

function holdsVoiceOverKeys(binding: Binding): boolean {
  return (
    binding.kind === 'hold' && binding.modifiers.includes('Control') && binding.modifiers.includes('Alt')
  );
}

/** Control+Option begins every VoiceOver command, and must not open the microphone. */
export function besideVoiceOver(bindings: Bindings): Bindings {
  const entries = SHORTCUT_ACTIONS.map((action) => [
    action,
    effectiveBinding(bindings, action, !holdsVoiceOverKeys(bindings[action])),
  ]);
  return Object.fromEntries(entries) as Bindings;
}

export function systemClash(
  bindings: Bindings,
  action: ShortcutAction,
  platform: string,
): string | undefined {
  const binding = bindings[action];
  if (platform !== 'darwin') return undefined;
  if (holdsVoiceOverKeys(binding))
    return t('While VoiceOver is on, which uses these keys: {{keys}}.', {
      keys: describeBinding(besideVoiceOver(bindings)[action], platform),
    });
  if (binding.kind === 'doubleTap' && binding.modifier === 'Control')
    return t('If Dictation opens too, change its shortcut in System Settings > Keyboard.');
  return undefined;
}
