// Takes secrets out of whatever we export or inject. Hooks import this, so all that is heavy loads on demand.
import { stripVTControlCharacters } from 'node:util';
import { ownPattern } from '../../api/model/own-pattern.ts';
import { isEverydayText, patternOfFiles } from './private-values.ts';
import { shapedSecrets } from './secret-shapes.ts';
import { settingsFilesOf } from './settings-files.ts';
import type { Span } from './spans.ts';

export const REDACTED = '[redacted]';

/** Every vendor's key is an address, or holds a long word that is not all small letters. */
const MAY_HOLD_KEY = /(?=[\w+=-]{0,60}[\dA-Z])[\w+=-]{16}|:\/\/|xox|xapp/;

/** A folder whose private files' values are hidden too. */
type Workspace = string | null | undefined;

export type Redact = (text: string) => string;

/** Refuses a pattern that is broken. */
export async function compilePatterns(patterns: readonly string[]): Promise<RegExp[]> {
  try {
    return patterns.map(ownPattern);
  } catch (error) {
    (await import('./own-patterns.ts')).refuseBrokenPatterns(patterns);
    throw error;
  }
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

/** Reads the workspaces' private files once, when the first text needs them. */
function privateValuesOf(workspaces: Workspace[]): (text: string) => RegExp[] {
  let known: RegExp[] | undefined;
  const read = (): RegExp[] => {
    const folders = workspaces.flatMap((folder) => folder || []);
    const pattern = patternOfFiles([...new Set(folders)].flatMap(settingsFilesOf));
    return pattern ? [pattern] : [];
  };
  return (text) => (isEverydayText(text) ? [] : (known ??= read()));
}

/** For many texts: loads every rule first, and is synchronous from then on. It drops control characters too. */
export async function loadRedactor(patterns: readonly string[], ...workspaces: Workspace[]): Promise<Redact> {
  const [own, { vendorSecrets }, { inert }] = await Promise.all([
    compilePatterns(patterns),
    import('./vendor-keys.ts'),
    import('../../api/wording/words.ts'),
  ]);
  const values = privateValuesOf(workspaces);
  return (raw) => {
    // A colour code in the middle of a key would hide it from every rule.
    const text = inert(raw);
    return withoutSecrets(
      text,
      [...own, ...values(text)],
      MAY_HOLD_KEY.test(text) ? vendorSecrets(text) : [],
    );
  };
}

/** For a few texts, which may not need the vendors' rules. Each call rejects with a Refusal if a pattern is broken. */
export function createRedactor(
  patterns: readonly string[],
  workspace?: Workspace,
): (text: string) => Promise<string> {
  const values = privateValuesOf([workspace]);
  return async (raw) => {
    const own = await compilePatterns(patterns);
    const text = stripVTControlCharacters(raw);
    const vendors = MAY_HOLD_KEY.test(text) ? (await import('./vendor-keys.ts')).vendorSecrets(text) : [];
    return withoutSecrets(text, [...own, ...values(text)], vendors);
  };
}
