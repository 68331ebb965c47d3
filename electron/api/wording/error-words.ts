import { inert } from '../inert.ts';

/** Providers wrap their words in JSON, which a preview may have cut short. */
export function errorText(text: string): string {
  const [, before, message] = /^([^{]*)\{.*?"message":\s*"((?:[^"\\]|\\.)+)/s.exec(text) ?? [];
  return inert(
    message ? `${before ?? ''}${message.replace(/\\(["\\/])/g, '$1').replaceAll('\\n', '\n')}` : text,
  );
}
