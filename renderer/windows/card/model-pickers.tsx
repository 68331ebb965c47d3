import { Menu } from '@base-ui/react/menu';
import { Brain, ChevronDown, type LucideIcon, Shield } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { CardState, Mode, Model, ModelChoice } from '../../../electron/api/model/pickle.ts';
import { call } from '../../host/bridge.ts';
import { showOutcome } from '../../ui/flash.tsx';
import { MenuChoice, MenuGroup, MenuPopup, MenuRoot } from '../../ui/menu.tsx';
import { id } from './card-store.ts';
import type { Picker } from './commands.ts';

const keyOf = (model: ModelChoice | null): string => (model ? `${model.provider}/${model.id}` : '');

interface ModelMenuProps {
  models: Model[];
  chosen: Model | null;
  /** Said while there are no models. */
  empty?: string;
  onOpen?: () => void;
  onChoose: (model: Model) => void;
  /** Its trigger. */
  children: ReactNode;
}

export function ModelMenu({ models, chosen, empty, onOpen, onChoose, children }: ModelMenuProps): ReactNode {
  const choose = (key: string): void => {
    const model = models.find((candidate) => keyOf(candidate) === key);
    if (model) onChoose(model);
  };
  return (
    <Menu.FilterProvider autoHighlight>
      <MenuRoot onOpenChange={(open) => open && onOpen?.()}>
        {children}
        <MenuPopup align="start">
          <Menu.Input
            className="field menu-filter"
            aria-label={t('Find a model')}
            placeholder={t('Find a model')}
          />
          <Menu.List>
            {models.length === 0 && (
              <Menu.Item className="menu-item" disabled>
                {empty}
              </Menu.Item>
            )}
            <Menu.RadioGroup value={keyOf(chosen)} onValueChange={choose}>
              {[...Map.groupBy(models, ({ provider }) => provider)].map(([provider, offered]) => (
                <MenuGroup key={provider} label={provider.toUpperCase()}>
                  {offered.map((model) => (
                    <MenuChoice key={model.id} value={keyOf(model)}>
                      {model.name}
                    </MenuChoice>
                  ))}
                </MenuGroup>
              ))}
            </Menu.RadioGroup>
          </Menu.List>
          <Menu.Empty className="menu-label">{t('No matches')}</Menu.Empty>
        </MenuPopup>
      </MenuRoot>
    </Menu.FilterProvider>
  );
}

interface PickerProps {
  card: CardState;
  enabled: boolean;
}

export function ModelPicker({ card, agent, enabled }: PickerProps & { agent: string }): ReactNode {
  const [listed, setListed] = useState<{ agent: string; models: Model[] }>();
  const models = listed?.agent === agent ? listed.models : undefined;
  const name = card.model?.name ?? t('Model');
  const noModels = card.model
    ? t('{{agent}} lists no models. Type /model and a name.', { agent })
    : t('{{agent}} is not logged in to a model', { agent });
  if (!card.model && !enabled) return null;
  return (
    <ModelMenu
      models={models ?? []}
      chosen={card.model}
      empty={models ? noModels : t('Asking {{agent}}…', { agent })}
      onOpen={() =>
        showOutcome(call('models', { id }).then((offered) => setListed({ agent, models: offered })))
      }
      onChoose={(model) => showOutcome(call('setModel', { id, provider: model.provider, modelId: model.id }))}
    >
      <Menu.Trigger
        className="picker"
        data-picker="model"
        disabled={!enabled}
        aria-label={t('Model: {{name}}', { name })}
      >
        <span className="truncate">{name}</span>
        {enabled && <ChevronDown size={11} aria-hidden />}
      </Menu.Trigger>
    </ModelMenu>
  );
}

interface LevelProps {
  picker: Picker;
  icon: LucideIcon;
  heading: string;
  label: (name: string) => string;
  value: string | null;
  levels: Mode[];
  enabled: boolean;
  onChoose: (value: string) => Promise<unknown>;
}

function LevelPicker({
  picker,
  icon: Icon,
  heading,
  label,
  value,
  levels,
  enabled,
  onChoose,
}: LevelProps): ReactNode {
  if (value === null || levels.length < 2) return null;
  const name = levels.find((level) => level.id === value)?.name ?? value;
  return (
    <MenuRoot>
      <Menu.Trigger
        className="picker level-picker"
        data-picker={picker}
        disabled={!enabled}
        aria-label={label(name)}
        title={label(name)}
      >
        <Icon size={12} aria-hidden />
        <span className="truncate">{name}</span>
        {enabled && <ChevronDown size={11} aria-hidden />}
      </Menu.Trigger>
      <MenuPopup align="start">
        <Menu.RadioGroup value={value} onValueChange={(chosen: string) => showOutcome(onChoose(chosen))}>
          <MenuGroup label={heading}>
            {levels.map((level) => (
              <MenuChoice key={level.id} value={level.id}>
                {level.name}
              </MenuChoice>
            ))}
          </MenuGroup>
        </Menu.RadioGroup>
      </MenuPopup>
    </MenuRoot>
  );
}

export function ThinkingPicker({ card, enabled }: PickerProps): ReactNode {
  return (
    <LevelPicker
      picker="thinking"
      icon={Brain}
      heading={t('THINKING LEVEL')}
      label={(level) => t('Thinking level: {{level}}', { level })}
      value={card.thinkingLevel}
      levels={card.thinkingLevels.map((level) => ({ id: level, name: level }))}
      enabled={enabled}
      onChoose={(level) => call('setThinkingLevel', { id, level })}
    />
  );
}

export function ModePicker({ card, enabled }: PickerProps): ReactNode {
  return (
    <LevelPicker
      picker="mode"
      icon={Shield}
      heading={t('MODE')}
      label={(name) => t('Mode: {{name}}', { name })}
      value={card.mode}
      levels={card.modes}
      enabled={enabled}
      onChoose={(mode) => call('setMode', { id, mode })}
    />
  );
}
