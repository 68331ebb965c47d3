import { ArrowUp, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import { BUNDLED_AGENT } from '../../../electron/api/model/agents.ts';
import type { Settings } from '../../../electron/api/settings/settings.ts';
import { useHost } from '../../host/host-store.ts';
import { useAgents } from '../../host/use-agents.ts';
import { Button, IconButton } from '../../ui/controls.tsx';
import { AgentSelect, changeSettings, Group, Setting } from './parts.tsx';
import { SettingField } from './setting-field.tsx';

type Order = Settings['fallbackOrder'];

const save = (fallbackOrder: Order): void => changeSettings({ fallbackOrder });

export function FallbackSettings(): ReactNode {
  const order = useHost((host) => host.shared.settings.fallbackOrder);
  const agents = useAgents();
  const unused = agents.find((agent) => !order.some((entry) => entry.agent === agent));
  return (
    <Group title={t('At a limit')}>
      <Setting
        label={t('Fallback order')}
        hint={
          order.length === 0
            ? t('Off: a Pickle that reaches a limit waits for you.')
            : t('A Pickle at a limit moves, unasked, to the first of these that is free.')
        }
      >
        <Button onClick={() => save([...order, { agent: unused ?? BUNDLED_AGENT, model: '' }])}>
          {t('Add a fallback')}
        </Button>
      </Setting>
      {order.map((entry, index) => (
        <div key={index} className="setting">
          <span className="muted">{index + 1}.</span>
          <AgentSelect
            agents={agents}
            value={entry.agent}
            onChange={(agent) => save(order.with(index, { agent, model: '' }))}
          />
          <SettingField
            key={entry.agent}
            className="field spacer"
            aria-label={t('Model')}
            placeholder={t('Its default model')}
            value={entry.model}
            keptAs={`fallback ${index} ${entry.agent}`}
            onSave={(model) => save(order.with(index, { ...entry, model }))}
          />
          <IconButton
            icon={ArrowUp}
            label={t('Move up')}
            disabled={index === 0}
            onClick={() => save(order.toSpliced(index, 1).toSpliced(index - 1, 0, entry))}
          />
          <IconButton icon={X} label={t('Remove')} onClick={() => save(order.toSpliced(index, 1))} />
        </div>
      ))}
    </Group>
  );
}
