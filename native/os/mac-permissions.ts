import { phrase, type Phrase, t } from '../../electron/api/language.ts';
import { isPackaged } from '../electron-runtime.ts';

/** As in electron-builder.yml. */
export const APP_ID = 'app.pickle-hud';

/** As System Settings lists them. */
const APPS = new Map([
  [APP_ID, 'Pickle HUD'],
  ['com.apple.Terminal', 'Terminal'],
  ['com.googlecode.iterm2', 'iTerm'],
  ['com.mitchellh.ghostty', 'Ghostty'],
  ['dev.warp.Warp-Stable', 'Warp'],
  ['net.kovidgoyal.kitty', 'kitty'],
  ['org.alacritty', 'Alacritty'],
  ['com.github.wez.wezterm', 'WezTerm'],
  ['com.microsoft.VSCode', 'Visual Studio Code'],
]);

/** macOS charges a permission to the app that it opened, whose id all of that app's descendants inherit. */
function holder({ __CFBundleIdentifier: opened }: NodeJS.ProcessEnv, packaged: boolean): string {
  return APPS.get(opened ?? (packaged ? APP_ID : '')) ?? t('the terminal or editor that started Pickle HUD');
}

export function permissionAdvice(
  permission: 'keys' | 'microphone' | 'screen',
  env: NodeJS.ProcessEnv = process.env,
  packaged: boolean = isPackaged(),
): Phrase {
  const values = { app: holder(env, packaged) };
  return {
    keys: phrase(
      'Double-taps and holds need a permission. Allow {{app}} in System Settings > Privacy & Security > Accessibility.',
      values,
    ),
    microphone: phrase(
      'Voice needs a permission. Allow {{app}} in System Settings > Privacy & Security > Microphone.',
      values,
    ),
    screen: phrase(
      'Screenshots need a permission. Allow {{app}} in System Settings > Privacy & Security > Screen Recording.',
      values,
    ),
  }[permission];
}
