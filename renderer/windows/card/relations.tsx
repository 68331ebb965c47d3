import { ArrowRightLeft, Files } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { CardState, PickleSummary } from '../../../electron/api/model/pickle.ts';
import { excerpt, folderName } from '../../../electron/api/wording/words.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { call } from '../../host/bridge.ts';
import { Button } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import { useHost, usePickle } from '../../host/host-store.ts';
import { Notice } from '../../ui/notice.tsx';

const open = (id: string) => (): void => showOutcome(call('open', { id }));

/** Links between a session that was handed off and the Pickle that carries it on. */
export function Continuations({ pickle: { id, continuedFrom } }: { pickle: PickleSummary }): ReactNode {
  const next = useHost((host) =>
    host.pickles.findLast((other) => other.continuedFrom?.id === id && !other.archived),
  );
  const source = usePickle(continuedFrom?.id);
  if (!next && !continuedFrom) return null;
  return (
    <div className="continuations">
      <ArrowRightLeft size={12} aria-hidden />
      {continuedFrom && (
        <Button look="link" onClick={open(continuedFrom.id)}>
          {t('Continued from {{agent}}', { agent: AGENT_NAMES[continuedFrom.agent] })}
          {source && `: ${excerpt(source.title, 28)}`}
        </Button>
      )}
      {next && (
        <Button look="link" onClick={open(next.id)}>
          {t('Continued in a Pickle')}
        </Button>
      )}
    </div>
  );
}

export function Conflicts({ id, card: { conflicts } }: { id: string; card: CardState }): ReactNode {
  return [...Map.groupBy(conflicts, ({ otherId }) => otherId)].map(([otherId, shared]) => (
    <Notice
      key={otherId}
      icon={Files}
      tone="held"
      text={t('“{{title}}” is also editing {{files}}.', {
        title: shared[0]?.otherTitle ?? '',
        files: shared.map(({ path }) => folderName(path)).join(', '),
      })}
    >
      <Button onClick={open(otherId)}>{t('Show that session')}</Button>
      <Button onClick={() => showOutcome(call('dismiss', { id }))}>{t('Dismiss')}</Button>
    </Notice>
  ));
}
