// Phrases are written in English where they are used; assets/locales/ holds their translations.
import { createTranslator } from './translator.ts';

export const LANGUAGES = ['en', 'ko'] as const;
export type Language = (typeof LANGUAGES)[number];
export type PhraseValues = Record<string, string | number>;

/** Words to translate when they are shown, so that stored ones follow a change of language. */
export interface Phrase {
  text: string;
  values?: PhraseValues;
}

let current: Language = 'en';
/** Made on first use, which most commands never reach. */
let translator: ReturnType<typeof createTranslator> | undefined;

export function setLanguage(language: Language): void {
  current = language;
}

export function currentLanguage(): Language {
  return current;
}

export function t(text: string, values: PhraseValues = {}): string {
  return say({ text, values });
}

export function phrase(text: string, values?: PhraseValues): Phrase {
  return { text, values };
}

export function say({ text, values }: Phrase, language: Language = current): string {
  translator ??= createTranslator();
  return translator.t(text, { replace: values ?? {}, lng: language });
}

/** A request that is turned down or fails for a cause the person can act on. `message` is its English. */
export class Refusal extends Error {
  readonly phrase: Phrase;

  constructor(text: string, values?: PhraseValues) {
    super(say({ text, values }, 'en'));
    this.phrase = { text, values };
  }
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function phraseOf(error: unknown): Phrase {
  return error instanceof Refusal ? error.phrase : verbatim(causeOf(error));
}

/** Someone else's words, which are never looked up or interpolated. */
export function verbatim(words: string): Phrase {
  return { text: '{{words}}', values: { words } };
}
