import { app, globalShortcut, systemPreferences } from 'electron';
import type { Gesture } from '../../../native/keys/gestures.ts';
import { type KeyHook, type KeyHookUnavailable, startKeyHook } from '../../../native/keys/key-hook.ts';
import { isVoiceOverOn } from '../../../native/os/voice-over.ts';
import { besideVoiceOver } from '../../api/settings/mac-gestures.ts';
import { effectiveBinding, SHORTCUT_ACTIONS, type ShortcutAction } from '../../api/settings/shortcuts.ts';
import { SerialQueue } from '../../base/timing.ts';
import { followPointerWith } from '../windows/cursor.ts';
import type { Hud } from '../hud.ts';
import { toggleOverview } from '../menus/commands.ts';

/** The keys that work from any app: gestures through the key hook, and ordinary shortcuts for the rest. */
export class Shortcuts {
  hook: KeyHook | KeyHookUnavailable | undefined;
  /** Actions whose ordinary shortcut another program holds. */
  taken: ShortcutAction[] = [];
  private registered: string[] = [];
  private suspended = false;
  private voiceOver = false;
  private readonly serial = new SerialQueue();

  constructor(private readonly hud: Hud) {
    hud.link.onChange(
      ({ shared }) => shared.settings.shortcuts !== hud.link.shared.settings.shortcuts && this.bind(),
    );
    app.on('accessibility-support-changed', () => this.bind());
  }

  /** Also picks up a permission that was granted meanwhile. */
  start(): Promise<void> {
    return this.serial.run(async () => {
      const { hook } = this;
      if (hook && !('unavailable' in hook && hook.unavailable === 'accessibility')) return;
      this.hook = await startKeyHook({
        bindings: this.hud.link.shared.settings.shortcuts,
        onGesture: (gesture) => this.onGesture(gesture),
        isTrusted: () => systemPreferences.isTrustedAccessibilityClient(false),
      });
      if ('pointer' in this.hook) followPointerWith(this.hook.pointer);
      this.bind();
    });
  }

  /** While Settings records a new shortcut, the old ones must not fire. */
  suspend(suspended: boolean): void {
    this.suspended = suspended;
    this.bind();
  }

  stop(): void {
    if (this.hook && 'stop' in this.hook) this.hook.stop();
    globalShortcut.unregisterAll();
  }

  private bind(): void {
    const { shortcuts: chosen } = this.hud.link.shared.settings;
    this.voiceOver = isVoiceOverOn();
    const shortcuts = this.voiceOver ? besideVoiceOver(chosen) : chosen;
    const hook = this.hook && 'rebind' in this.hook ? this.hook : undefined;
    hook?.rebind(shortcuts);
    for (const accelerator of this.registered.splice(0)) globalShortcut.unregister(accelerator);
    if (this.suspended) return;
    this.taken = SHORTCUT_ACTIONS.filter((action) => {
      const binding = effectiveBinding(shortcuts, action, hook !== undefined);
      if (binding.kind !== 'accelerator') return false;
      this.registered.push(binding.accelerator);
      return !globalShortcut.register(binding.accelerator, () => this.perform(action));
    });
  }

  private onGesture(gesture: Gesture): void {
    const { quickInput } = this.hud;
    if (this.suspended) return;
    // Electron does not announce VoiceOver if another app had already asked for accessibility.
    if (gesture.kind === 'holdStart' && !this.voiceOver && isVoiceOverOn()) this.bind();
    else if (gesture.action !== 'pushToTalk' || gesture.kind === 'doubleTap') {
      if (gesture.kind === 'doubleTap' || gesture.kind === 'holdStart') this.perform(gesture.action);
    } else if (gesture.kind === 'holdCancel') {
      // Only Escape means that the words are not wanted.
      quickInput.stopListening(gesture.cause === 'escape' ? 'discard' : 'keep');
    } else if (gesture.kind === 'holdStart') {
      quickInput.startListening();
    } else {
      quickInput.stopListening('send');
    }
  }

  private perform(action: ShortcutAction): void {
    const { hud } = this;
    const actions: Record<ShortcutAction, () => unknown> = {
      quickInput: () => hud.quickInput.toggle(),
      pushToTalk: () => hud.quickInput.toggleListening(),
      screenContext: async () => hud.quickInput.attach(await hud.captureScreen()),
      focusDock: () => hud.attendNext(),
      overview: () => toggleOverview(hud),
    };
    // At once: after a global shortcut, the next key can come before a promise's turn.
    const done = new Promise((resolve) => resolve(actions[action]()));
    hud.runOrToast(() => done);
  }
}
