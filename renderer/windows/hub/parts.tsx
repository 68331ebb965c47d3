import { type ReactNode, useId } from 'react';
import { t } from '../../../electron/api/language.ts';
import { AGENT_NAMES, type AgentId } from '../../../electron/api/model/agents.ts';
import type { Settings } from '../../../electron/api/settings/settings.ts';
import { call } from '../../host/bridge.ts';
import { Select } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { SettingField } from './setting-field.tsx';

export function changeSettings(patch: Partial<Settings>): void {
  showOutcome(call('updateSettings', patch));
}

export function Group({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="group" aria-label={title}>
      <h2>{title}</h2>
      <div className="group-box">{children}</div>
    </section>
  );
}

export function Setting({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="setting">
      <div className="setting-words">
        {label}
        {hint && <p className="muted">{hint}</p>}
      </div>
      {children}
    </div>
  );
}

interface ControlProps<Value> {
  label: string;
  hint?: string;
  value: Value;
  onChange: (value: Value) => void;
}

export function Choice<Value extends string>({
  label,
  hint,
  value,
  onChange,
  options,
}: ControlProps<Value> & { options: Record<Value, string> }): ReactNode {
  return (
    <Setting label={label} hint={hint}>
      <Select
        aria-label={label}
        value={value}
        options={Object.entries(options) as [Value, string][]}
        onChange={onChange}
      />
    </Setting>
  );
}

export function AgentSelect({
  agents,
  value,
  onChange,
}: Pick<ControlProps<AgentId>, 'value' | 'onChange'> & { agents: AgentId[] }): ReactNode {
  const options = agents.map((agent) => [agent, AGENT_NAMES[agent]] as const);
  if (!agents.includes(value))
    options.push([value, t('{{name}} (not installed)', { name: AGENT_NAMES[value] })]);
  return <Select aria-label={t('Agent')} value={value} options={options} onChange={onChange} />;
}

export function Toggle({ label, hint, value, onChange }: ControlProps<boolean>): ReactNode {
  return (
    <Setting label={label} hint={hint}>
      <input
        type="checkbox"
        role="switch"
        className="switch"
        aria-label={label}
        checked={value}
        onChange={({ target }) => onChange(target.checked)}
      />
    </Setting>
  );
}

export function TextSetting({
  label,
  hint,
  value,
  onChange,
  placeholder,
  keptAs,
  secret = false,
  suggestions,
}: ControlProps<string> & {
  keptAs: string | null;
  placeholder?: string;
  secret?: boolean;
  suggestions?: string[];
}): ReactNode {
  const listId = useId();
  return (
    <Setting label={label} hint={hint}>
      <SettingField
        className="field text-setting"
        type={secret ? 'password' : 'text'}
        aria-label={label}
        placeholder={placeholder}
        list={suggestions && listId}
        value={value}
        keptAs={keptAs}
        onSave={onChange}
      />
      {suggestions && (
        <datalist id={listId}>
          {suggestions.map((one) => (
            <option key={one} value={one} />
          ))}
        </datalist>
      )}
    </Setting>
  );
}
