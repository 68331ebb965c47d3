import { setLanguage } from '../../electron/api/language.ts';
import { useHost } from '../host/host-store.ts';

/** Applies the app's theme and language. Where they follow the system, that is the browser's. */
export function applyPreferences(): void {
  const { shared } = useHost.getState();
  const { theme, language: chosen } = shared.settings;
  const language = chosen !== 'system' ? chosen : /^ko\b/i.test(navigator.language) ? 'ko' : 'en';
  if (theme !== 'system') document.documentElement.style.colorScheme = theme;
  document.documentElement.lang = language;
  setLanguage(language);
  useHost.setState({ shared: { ...shared, language } });
}
