import { type ReactNode, useId } from 'react';
import type { BriefRequest } from '../../../electron/api/methods/handoff.ts';
import {
  type Brief,
  defaultBudget,
  type Profile,
  SECTION_IDS,
  type SectionId,
  sectionLabel,
  type TargetInfo,
} from '../../../electron/api/model/handoff.ts';
import { t } from '../../../electron/api/language.ts';
import { Select, type SelectProps } from '../../ui/controls.tsx';
import { colourOf, figure } from './budget-bar.tsx';

const BUDGETS = [1_000, 2_000, 4_000, 8_000, 12_000, 20_000, 40_000, 80_000, 150_000];

export type Choices = Omit<BriefRequest, 'id'>;

interface ChoicesProps {
  choices: Choices;
  onChange: (patch: Choices) => void;
}

function Choice<Value extends string | number | undefined>({
  label,
  ...select
}: { label: string } & SelectProps<Value>): ReactNode {
  const id = useId();
  return (
    <>
      <label htmlFor={id}>{label}</label>
      <Select id={id} {...select} />
    </>
  );
}

export function BriefChoices({
  choices,
  onChange,
  targets,
}: ChoicesProps & { targets: TargetInfo[] }): ReactNode {
  const { target, tokens, profile = 'balanced', mode = 'continue' } = choices;
  const profiles: Record<Profile, [name: string, meaning: string]> = {
    balanced: [t('Balanced'), t('Unmarked and confirmed actions.')],
    strict: [t('Strict'), t('Only confirmed actions.')],
    audit: [t('Audit'), t('Every action, with its mark.')],
    recovery: [t('Recovery'), t('All but hallucinated and inconsistent actions.')],
  };
  return (
    <div className="brief-choices">
      <Choice
        label={t('Target')}
        value={target}
        options={[
          [undefined, t('Any agent')],
          ...targets
            .toSorted((a, b) => Number(b.installed) - Number(a.installed))
            .map(
              ({ id, name, installed }) =>
                [id, installed ? name : t('{{name}} (not installed)', { name })] as const,
            ),
        ]}
        onChange={(chosen) => onChange({ target: chosen })}
      />
      <Choice
        label={t('Budget')}
        value={tokens}
        options={[
          [undefined, t('Usual ({{tokens}})', { tokens: figure(defaultBudget(target)) })],
          ...BUDGETS.map((budget) => [budget, figure(budget)] as const),
        ]}
        onChange={(chosen) => onChange({ tokens: chosen })}
      />
      <Choice
        label={t('On arrival')}
        value={mode}
        options={[
          ['continue', t('Continue the work')],
          ['wait', t('Read and wait')],
        ]}
        onChange={(chosen) => onChange({ mode: chosen })}
      />
      <Choice
        label={t('Profile')}
        value={profile}
        options={Object.entries(profiles).map(([id, [name]]) => [id as Profile, name])}
        onChange={(chosen) => onChange({ profile: chosen })}
      />
      <p className="muted">{profiles[profile][1]}</p>
    </div>
  );
}

export function SectionToggles({ choices, onChange, brief }: ChoicesProps & { brief?: Brief }): ReactNode {
  const { without = [], profile, mode, withDiscardedPaths = profile === 'audit' } = choices;
  const isFixed = (id: SectionId): boolean => id === 'instructions' && mode === 'wait';
  const isOn = (id: SectionId): boolean =>
    id === 'discarded' ? withDiscardedPaths : isFixed(id) || !without.includes(id);
  const toggle = (id: SectionId, on: boolean): void =>
    onChange(
      id === 'discarded'
        ? { withDiscardedPaths: on }
        : { without: on ? without.filter((other) => other !== id) : [...without, id] },
    );
  return (
    <fieldset className="section-toggles">
      <legend>{t('Sections')}</legend>
      {SECTION_IDS.map((id) => {
        const { tokens = 0, leftOut = 0 } = brief?.sections.find((section) => section.id === id) ?? {};
        return (
          <label key={id}>
            <input
              type="checkbox"
              checked={isOn(id)}
              disabled={isFixed(id)}
              onChange={({ target }) => toggle(id, target.checked)}
            />
            <span className="truncate">{sectionLabel(id)}</span>
            <span className="spacer" />
            {leftOut > 0 && <small>{t('{{leftOut}} left out', { leftOut: figure(leftOut) })}</small>}
            <span className="muted section-tokens">{tokens > 0 ? figure(tokens) : '–'}</span>
            <span className="section-colour" style={colourOf(id)} data-empty={tokens === 0} />
          </label>
        );
      })}
    </fieldset>
  );
}
