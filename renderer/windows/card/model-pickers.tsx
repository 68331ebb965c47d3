import { Menu } from '@base-ui/react/menu';
import { Brain, ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { CardState, Model, ModelChoice } from '../../../electron/api/model/pickle.ts';
import { call } from '../../host/bridge.ts';
import { attempt } from '../../ui/flash.tsx';
import { MenuChoice, MenuGroup, MenuPopup, MenuRoot } from '../../ui/menu.tsx';
import { id } from './card-store.ts';

const keyOf = (model: ModelChoice | null): string => (model ? `${model.provider}/${model.id}` : '');

export function ModelPicker({
  card,
  agent,
  enabled,
}: {
  card: CardState;
  agent: string;
  enabled: boolean;
}): ReactNode {
  const [models, setModels] = useState<Model[]>();
  const name = card.model?.name ?? t('Model');
  if (!card.model && !enabled) return null;
  const choose = (key: string): void => {
    const model = models?.find((candidate) => keyOf(candidate) === key);
    if (model) attempt(call('setModel', { id, provider: model.provider, modelId: model.id }));
  };
  return (
    <Menu.FilterProvider autoHighlight>
      <MenuRoot onOpenChange={(open) => open && attempt(call('models', { id }).then(setModels))}>
        <Menu.Trigger className="picker" disabled={!enabled} aria-label={t('Model: {{name}}', { name })}>
          <span className="truncate">{name}</span>
          {enabled && <ChevronDown size={11} aria-hidden />}
        </Menu.Trigger>
        <MenuPopup align="start">
          <Menu.Input
            className="field menu-filter"
            aria-label={t('Find a model')}
            placeholder={t('Find a model')}
          />
          <Menu.List>
            {!models?.length && (
              <Menu.Item className="menu-item" disabled>
                {models
                  ? t('{{agent}} is not logged in to a model', { agent })
                  : t('Asking {{agent}}…', { agent })}
              </Menu.Item>
            )}
            <Menu.RadioGroup value={keyOf(card.model)} onValueChange={choose}>
              {[...Map.groupBy(models ?? [], ({ provider }) => provider)].map(([provider, offered]) => (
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

export function ThinkingPicker({ card, enabled }: { card: CardState; enabled: boolean }): ReactNode {
  const { thinkingLevel, thinkingLevels } = card;
  if (thinkingLevel === null || thinkingLevels.length < 2) return null;
  return (
    <MenuRoot>
      <Menu.Trigger
        className="picker thinking-picker"
        disabled={!enabled}
        aria-label={t('Thinking level: {{level}}', { level: thinkingLevel })}
      >
        <Brain size={12} aria-hidden />
        {thinkingLevel}
        {enabled && <ChevronDown size={11} aria-hidden />}
      </Menu.Trigger>
      <MenuPopup align="start">
        <Menu.RadioGroup
          value={thinkingLevel}
          onValueChange={(level: string) => attempt(call('setThinkingLevel', { id, level }))}
        >
          <MenuGroup label={t('THINKING LEVEL')}>
            {thinkingLevels.map((level) => (
              <MenuChoice key={level} value={level}>
                {level}
              </MenuChoice>
            ))}
          </MenuGroup>
        </Menu.RadioGroup>
      </MenuPopup>
    </MenuRoot>
  );
}
