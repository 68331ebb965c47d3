import { Circle, CircleCheck, CircleDot, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../../electron/api/language.ts';
import type { PlanStep } from '../../../../electron/api/model/session.ts';
import type { SessionOverview } from '../../../../electron/api/model/session-views.ts';
import { costLabel } from '../../../../electron/api/wording/usage-words.ts';
import { homeRelative, inert, tokenCount } from '../../../../electron/api/wording/words.ts';
import { withinFolder } from '../../../conversation/edit-view.tsx';
import { useHost } from '../../../host/host-store.ts';
import { useCall } from '../../../host/use-call.ts';
import { Notice } from '../../../ui/notice.tsx';
import { StatusBadge } from '../../../ui/status.tsx';
import { fullTime } from '../../../ui/time.ts';
import { SessionTitle } from './parts.tsx';
import { UsageChart } from './usage-chart.tsx';
import { goTo } from './view-store.ts';

function Listed({ title, items }: { title: string; items: ReactNode[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3>
        {title} <span className="muted">{items.length}</span>
      </h3>
      <ul className="summary-items">
        {items.map((item, index) => (
          <li key={index}>{item}</li>
        ))}
      </ul>
    </section>
  );
}

function Facts({ look, facts }: { look: string; facts: [string, string | number | null][] }): ReactNode {
  return (
    <dl className={look}>
      {facts.map(
        ([name, value]) =>
          value !== null && (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="plain-text">{inert(String(value))}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Step({ step: { text, status } }: { step: PlanStep }): ReactNode {
  const looks: Record<PlanStep['status'], [LucideIcon, string]> = {
    pending: [Circle, t('To do')],
    active: [CircleDot, t('In progress')],
    done: [CircleCheck, t('Done')],
  };
  const [Icon, label] = looks[status];
  return (
    <>
      <Icon size={13} role="img" aria-label={label} data-step={status} />
      <span className="plain-text">{inert(text)}</span>
    </>
  );
}

export function Summary({ overview, revision }: { overview: SessionOverview; revision?: number }): ReactNode {
  const { summary, subagents, filesChanged, plan, usage, cost, chart, skippedRecords } = overview;
  const home = useHost((host) => host.shared.home);
  const estimate = useCall('usage', { sessions: cost === null ? [summary.id] : [] }, revision).value?.total;
  // Some agents record no usage, which is not the same as none.
  const tokens = (count: number): string | null =>
    Object.values(usage).some(Boolean) ? tokenCount(count) : null;
  return (
    <div className="session-summary">
      {skippedRecords > 0 && (
        <Notice
          icon={TriangleAlert}
          tone="held"
          text={t('Damaged records passed over: {{total}}. The rest is shown.', { total: skippedRecords })}
        />
      )}
      <Facts
        look="figures"
        facts={[
          [t('Prompts'), overview.prompts],
          [t('Actions'), summary.actionCount],
          [t('Compactions'), overview.compactions || null],
          [t('Cost'), cost === null ? null : `$${cost.toFixed(2)}`],
          [t('Estimated cost'), estimate?.cost ? costLabel(estimate) : null],
          [t('Input'), tokens(usage.input)],
          [t('Output'), tokens(usage.output)],
          [t('Cache read'), tokens(usage.cacheRead)],
          [t('Cache write'), tokens(usage.cacheWrite)],
        ]}
      />
      {chart.length > 0 ? (
        <UsageChart points={chart} />
      ) : (
        <p className="muted">{t('This session records no token counts to chart.')}</p>
      )}
      <Listed
        title={t('Plan')}
        items={plan.map((step) => (
          <Step step={step} />
        ))}
      />
      <Listed
        title={t('Changed files')}
        items={filesChanged.map((path) => (
          <span className="mono plain-text">{inert(withinFolder(path, summary.cwd))}</span>
        ))}
      />
      <Listed
        title={t('Subagents')}
        items={subagents.map((subagent) => (
          <button type="button" className="subagent" onClick={() => goTo(subagent.id)}>
            <span className="truncate">
              <SessionTitle session={subagent} />
            </span>
            <StatusBadge status={subagent.status} />
          </button>
        ))}
      />
      <Facts
        look="particulars"
        facts={[
          [t('Model'), summary.model],
          [t('Last active'), fullTime(summary.updatedAt)],
          [
            t('Limit reset time'),
            summary.status === 'limited' && summary.limitResetsAt ? fullTime(summary.limitResetsAt) : null,
          ],
          [t('File'), homeRelative(summary.file, home)],
          [t('ID'), summary.id],
        ]}
      />
    </div>
  );
}
