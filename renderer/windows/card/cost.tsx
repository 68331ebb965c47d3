import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import { costLabel } from '../../../electron/api/wording/usage-words.ts';
import { useFollowedNews, useNews } from '../../host/session-news.ts';
import { useCall } from '../../host/use-call.ts';

function dollars(cost: number): string {
  return cost < 0.005 ? '<$0.01' : `$${cost.toFixed(2)}`;
}

/** It comes from the index, which hears of a reply later than the card does. */
function Estimate({ pickle: { id, nativeId } }: { pickle: PickleSummary }): ReactNode {
  useFollowedNews();
  const sessions = useCall('sessionIds', { id }, nativeId).value ?? [];
  const revision = useNews(({ changedAt }) => sessions.map((session) => changedAt[session]).join());
  const total = useCall('usage', { sessions }, revision).value?.total;
  if (!total?.cost) return null;
  return (
    <span className="cost" title={t('Estimated cost')}>
      {total.unpriced > 0 ? costLabel(total) : `≈ ${dollars(total.cost)}`}
    </span>
  );
}

/** `recorded` is the agents' own figure. Of several agents, some may record none. */
export function Cost({ pickle, recorded }: { pickle: PickleSummary; recorded: number | null }): ReactNode {
  if (pickle.earlier.length > 0 || (recorded === null && pickle.file !== null))
    return <Estimate pickle={pickle} />;
  if (!recorded) return null;
  return (
    <span className="cost" title={t('Cost of this session')}>
      {dollars(recorded)}
    </span>
  );
}
