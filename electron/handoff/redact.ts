// Takes secrets out of whatever we export or inject. Hooks import this, so all that is heavy loads on demand.
import { stripVTControlCharacters } from 'node:util';
import { valuePattern } from './redaction/private-values.ts';
import { shapedSecrets, type Span } from './redaction/secret-shapes.ts';
import { settingsFilesOf } from './redaction/settings-files.ts';

export const REDACTED = '[redacted]';

/** Every vendor's key is an address, or holds a long word that is not all small letters. */
const MAY_HOLD_KEY = /(?=[\w+=-]{0,60}[\dA-Z])[\w+=-]{16}|:\/\/|xox|xapp/;

export type Redact = (text: string) => string;

/** Refuses a pattern that is broken: going on without it would leak what it was meant to hide. */
export async function compilePatterns(patterns: readonly string[]): Promise<RegExp[]> {
  const compiled: RegExp[] = [];
  for (const pattern of patterns) {
    try {
      compiled.push(new RegExp(pattern, 'gm'));
    } catch (error) {
      const { causeOf, Refusal } = await import('../api/language.ts');
      throw new Refusal(
        'The redaction pattern “{{pattern}}” is broken ({{cause}}). Correct it in Settings or with “pickle redact”.',
        { pattern, cause: causeOf(error).replace(/^.*: /s, '') },
      );
    }
  }
  return compiled;
}

function withoutSecrets(text: string, own: RegExp[], vendors: Span[]): string {
  const matches = own.flatMap((pattern) => [...text.matchAll(pattern)]);
  const spans = [
    ...matches.map(({ index, 0: match }): Span => [index, index + match.length]),
    ...shapedSecrets(text),
    ...vendors,
  ];
  let result = '';
  let done = 0;
  for (const [start, end] of spans.filter(([from, to]) => to > from).sort(([a], [b]) => a - b)) {
    if (start > done || !result) result += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Reads the workspace's private files once, when the first text needs them. */
function privateValuesOf(workspace?: string | null): () => RegExp[] {
  let known: RegExp[] | undefined;
  const read = (): RegExp[] => {
    const files = workspace ? settingsFilesOf(workspace) : [];
    const pattern = valuePattern(files.flatMap(({ text }) => text.split(/\r?\n/)));
    return pattern ? [pattern] : [];
  };
  return () => (known ??= read());
}

/** For many texts: loads every rule first, and is synchronous from then on. It drops control characters too. */
export async function loadRedactor(patterns: readonly string[], workspace?: string | null): Promise<Redact> {
  const values = privateValuesOf(workspace);
  const [own, { vendorSecrets }, { inert }] = await Promise.all([
    compilePatterns(patterns),
    import('./redaction/vendor-keys.ts'),
    import('../api/words.ts'),
  ]);
  return (raw) => {
    // A colour code in the middle of a key would hide it from every rule.
    const text = inert(raw);
    return withoutSecrets(text, [...own, ...values()], MAY_HOLD_KEY.test(text) ? vendorSecrets(text) : []);
  };
}

/** For a few texts, which may not need the vendors' rules. Each call rejects with a Refusal if a pattern is broken. */
export function createRedactor(
  patterns: readonly string[],
  workspace?: string | null,
): (text: string) => Promise<string> {
  const values = privateValuesOf(workspace);
  return async (raw) => {
    const own = await compilePatterns(patterns);
    const text = stripVTControlCharacters(raw);
    const vendors = MAY_HOLD_KEY.test(text)
      ? (await import('./redaction/vendor-keys.ts')).vendorSecrets(text)
      : [];
    return withoutSecrets(text, [...own, ...values()], vendors);
  };
}
