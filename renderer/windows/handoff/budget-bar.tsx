import type { CSSProperties, ReactNode } from 'react';
import {
  type Brief,
  SECTION_IDS,
  type SectionId,
  sectionLabel,
} from '../../../electron/api/model/handoff.ts';
import { currentLanguage, t } from '../../../electron/api/language.ts';

/** Far enough round the colour wheel that neighbours always differ. */
const HUE_STEP = 67;

export function colourOf(section: SectionId): CSSProperties {
  return { '--hue': 150 + SECTION_IDS.indexOf(section) * HUE_STEP } as CSSProperties;
}

export function figure(count: number): string {
  return count.toLocaleString(currentLanguage());
}

export function BudgetBar({ brief: { tokens, budget, sections } }: { brief: Brief }): ReactNode {
  return (
    <div className="budget">
      {/* The list of sections has the same figures as text. */}
      <div className="budget-bar" aria-hidden>
        {sections
          .filter((section) => section.tokens > 0)
          .map((section) => (
            <span
              key={section.id}
              className="section-colour"
              title={`${sectionLabel(section.id)}: ${figure(section.tokens)}`}
              style={{ ...colourOf(section.id), width: `${(100 * section.tokens) / budget}%` }}
            />
          ))}
      </div>
      <span role="status">
        {t('{{tokens}} of {{budget}} tokens', { tokens: figure(tokens), budget: figure(budget) })}
      </span>
    </div>
  );
}
