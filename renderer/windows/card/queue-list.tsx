import { CornerDownRight, ListEnd, Pause, Pencil, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { parseComposer } from '../../../electron/api/model/draft.ts';
import { t } from '../../../electron/api/language.ts';
import type { CardState, PauseReason } from '../../../electron/api/model/pickle.ts';
import { call } from '../../host/bridge.ts';
import { BareButton, Button, IconButton } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { refuseStrayCommand } from '../../input/stray-command.ts';
import { InlineEditor } from '../../input/inline-editor.tsx';
import { useUnsentMessage } from '../../input/use-unsent.ts';
import { optionKey } from '../../host/keys.ts';
import { StatusIcon } from '../../ui/status.tsx';
import { id } from './card-store.ts';

type Item = CardState['queue'][number];

function pauseLabel(reason: PauseReason): string {
  const labels: Record<PauseReason, string> = {
    stopped: t('Paused after Stop'),
    rewound: t('Paused after a rewind'),
    interrupted: t('Paused after an interruption'),
    failed: t('Paused after a failure'),
  };
  return labels[reason];
}

function QueueRow({ item }: { item: Item }): ReactNode {
  const [editing, setEditing] = useState(false);
  // The item may be delivered while it is being edited.
  const unsent = useUnsentMessage(id);

  const save = async (text: string, fromField: string): Promise<void> => {
    await refuseStrayCommand(id, text);
    await call('editQueued', { id, itemId: item.id, text, fromField });
  };
  const finish = (text: string | null): void => {
    setEditing(false);
    if (text === null) unsent.keep('');
    else showOutcome(unsent.send((fromField) => save(text, fromField)));
  };
  const Icon = item.paused ? Pause : item.mode === 'steer' ? CornerDownRight : ListEnd;
  return (
    <li>
      <Icon size={12} role="img" aria-label={item.mode === 'steer' ? t('Steer') : t('Follow-up')} />
      {editing ? (
        <InlineEditor
          multiline
          label={t('Queued message')}
          initial={item.text}
          onType={unsent.keep}
          onDone={finish}
        />
      ) : (
        <>
          <span className="queued-text truncate" title={item.text.slice(0, 1000)}>
            {item.text.slice(0, 300)}
          </span>
          {item.images.length > 0 && (
            <span className="attached">🖥️ {t('{{images}} attached', { images: item.images.length })}</span>
          )}
          <IconButton icon={Pencil} label={t('Edit queued message')} onClick={() => setEditing(true)} />
          <IconButton
            icon={X}
            label={t('Remove queued message')}
            onClick={() => showOutcome(call('removeQueued', { id, itemId: item.id }))}
          />
        </>
      )}
    </li>
  );
}

/** A prompt that is starting its turn, or a command that is still running. A shell command has a row already. */
export function UnderWay({ queue }: { queue: Item[] }): ReactNode {
  const item = queue.find(({ underWay, text }) => underWay && parseComposer(text).kind !== 'shell');
  return (
    item && (
      <p className="under-way">
        <StatusIcon status="running" size={12} />
        <span className="truncate">{item.text.slice(0, 300)}</span>
      </p>
    )
  );
}

export function QueueList({ queue: all }: { queue: Item[] }): ReactNode {
  const queue = all.filter(({ underWay }) => !underWay);
  if (queue.length === 0) return null;
  const reason = queue.find(({ paused }) => paused)?.paused;
  return (
    <section className="queue" aria-label={t('Queue')}>
      <header>
        <span className="truncate" data-paused={Boolean(reason)}>
          {reason ? pauseLabel(reason) : t('{{queued}} queued', { queued: queue.length })}
        </span>
        <span className="spacer" />
        <BareButton className="pull-back" onClick={() => showOutcome(call('pullBackQueue', { id }))}>
          {t('{{key}} to edit all', { key: optionKey('↑') })}
        </BareButton>
        {reason && (
          <Button look="link" onClick={() => showOutcome(call('resumeQueue', { id }))}>
            {t('Resume')}
          </Button>
        )}
      </header>
      <ol className="queue-items">
        {queue.map((item) => (
          <QueueRow key={item.id} item={item} />
        ))}
      </ol>
    </section>
  );
}
