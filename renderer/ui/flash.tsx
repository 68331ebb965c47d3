import { X } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { type Phrase, phraseOf, say, t } from '../../electron/api/language.ts';
import { IconButton } from './controls.tsx';

const NEWS_MS = 2500;

interface Flash {
  words: Phrase;
  failure: boolean;
}

const useFlash = create<{ flash: Flash | null }>(() => ({ flash: null }));

export function dismissFlash(): void {
  useFlash.setState({ flash: null });
}

/** A refusal in these words goes away once they are no longer so. */
export function useRefusalWhile(reason: Phrase | null): void {
  const text = reason?.text;
  useEffect(
    () => () => {
      if (useFlash.getState().flash?.words.text === text) dismissFlash();
    },
    [text],
  );
}

/** Good news, which goes away by itself. */
export function announce(words: Phrase): void {
  const flash = { words, failure: false };
  useFlash.setState({ flash });
  setTimeout(() => useFlash.getState().flash === flash && dismissFlash(), NEWS_MS);
}

export function showFailure(error: unknown): void {
  useFlash.setState({ flash: { words: phraseOf(error), failure: true } });
}

/** Lets a request run on its own. A refusal shows in this window. */
export function showOutcome(request: Promise<unknown>, news?: Phrase): void {
  request.then(() => news && announce(news), showFailure);
}

export function FlashLine(): ReactNode {
  const flash = useFlash((state) => state.flash);
  if (!flash) return null;
  return (
    <div className="flash" role={flash.failure ? 'alert' : 'status'} data-failure={flash.failure}>
      <span>{say(flash.words)}</span>
      {flash.failure && <IconButton icon={X} label={t('Dismiss')} onClick={dismissFlash} />}
    </div>
  );
}
