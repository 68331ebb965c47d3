import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../../electron/api/language.ts';
import type { QuotaWindow } from '../../../../electron/api/model/usage.ts';
import { quotaName, quotaState, quotaWarning } from '../../../../electron/api/wording/usage-words.ts';
import { relativeTime } from '../../../ui/time.ts';
import { Group, Setting } from '../parts.tsx';

export function Quotas({ quotas }: { quotas: QuotaWindow[] }): ReactNode {
  if (quotas.length === 0) return null;
  return (
    <Group title={t('Plan quota')}>
      {quotas.map((quota, at) => (
        <Setting
          key={at}
          label={quota.nearLimit ? quotaWarning(quota) : quotaName(quota)}
          hint={`${quotaState(quota)} · ${t('Last reported: {{time}}', { time: relativeTime(quota.seenAt) })}`}
        >
          {quota.nearLimit && <TriangleAlert className="quota-sign" size={15} aria-hidden />}
          <div
            className="quota-meter"
            role="meter"
            aria-label={quotaName(quota)}
            aria-valuenow={quota.leftPercent}
            aria-valuetext={quotaState(quota)}
            data-near={quota.nearLimit}
          >
            <div style={{ width: `${quota.leftPercent}%` }} />
          </div>
        </Setting>
      ))}
    </Group>
  );
}
