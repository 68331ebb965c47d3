// Apart from language.ts, so that a bundle can leave it unloaded until a phrase is said.
import { createInstance, type i18n } from 'i18next';
import korean from '../../assets/locales/ko.json' with { type: 'json' };

export function createTranslator(): i18n {
  const instance = createInstance({
    lng: 'en',
    fallbackLng: false,
    resources: { ko: { translation: korean } },
    initAsync: false,
    keySeparator: false,
    nsSeparator: false,
    interpolation: { escapeValue: false },
  });
  void instance.init();
  return instance;
}
