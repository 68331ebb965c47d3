import { causeOf, Refusal } from '../../api/language.ts';
import { ownPattern } from '../../api/model/own-pattern.ts';

/** Going on without a broken pattern would leak what it was meant to hide. */
export function refuseBrokenPatterns(patterns: readonly string[]): void {
  for (const pattern of patterns) {
    try {
      ownPattern(pattern);
    } catch (error) {
      throw new Refusal(
        'The redaction pattern “{{pattern}}” is broken ({{cause}}). Correct it in Settings or with “pickle redact”.',
        { pattern, cause: causeOf(error).replace(/^.*: /s, '') },
      );
    }
  }
}
