// secretlint's recommended rules, which know each vendor's keys.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Span } from './spans.ts';

/** With it, a `secretlint-disable` comment in a transcript would turn redaction off. */
const COMMENT_FILTER = '@secretlint/secretlint-rule-filter-comments';

type Rule = (typeof rules)[number];
type Context = Parameters<Rule['create']>[0];
type Source = Parameters<NonNullable<ReturnType<Rule['create']>['file']>>[0];

let reported: Span[] = [];

// secretlint's own runner is asynchronous, and keeps profiling marks for every text that it has seen.
const context = {
  createTranslator: () => () => undefined,
  report: ({ range }: { range: Span }) => void reported.push(range),
} as unknown as Context;

const scanners = rules
  .filter(({ meta }) => meta.id !== COMMENT_FILTER)
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

export function vendorSecrets(content: string): Span[] {
  reported = [];
  for (const scanner of scanners) void scanner.file?.({ content, ext: '', contentType: 'text' } as Source);
  return reported;
}
