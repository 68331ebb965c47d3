import { inert } from '../inert.ts';
import type { PickleSummary } from '../model/pickle.ts';
import { isFailure } from '../model/session.ts';

/** Providers wrap their words in JSON, which a preview may have cut short. */
export function errorText(text: string): string {
  const [, before, message] = /^([^{]*)\{.*?"message":\s*"((?:[^"\\]|\\.)+)/s.exec(text) ?? [];
  return inert(
    message ? `${before ?? ''}${message.replace(/\\(["\\/])/g, '$1').replaceAll('\\n', '\n')}` : text,
  );
}

/** The last thing that happened in a Pickle, as one line. */
export function latestWords({ status, preview, doing }: PickleSummary): string {
  return doing ?? (isFailure(status) ? errorText(preview) : preview);
}
