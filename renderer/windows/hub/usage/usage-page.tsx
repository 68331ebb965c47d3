import { Tabs } from '@base-ui/react/tabs';
import { type ReactNode, useCallback } from 'react';
import { t } from '../../../../electron/api/language.ts';
import {
  calendarOf,
  tokensOf,
  USAGE_GROUPINGS,
  type UsageGrouping,
  type UsageReport,
} from '../../../../electron/api/model/usage.ts';
import { costLabel, costNote } from '../../../../electron/api/wording/usage-words.ts';
import { tokenCount } from '../../../../electron/api/wording/words.ts';
import { go, oneOf, useAddress } from '../../../explore/address.ts';
import { call } from '../../../host/bridge.ts';
import { Select } from '../../../ui/controls.tsx';
import { useAnswer } from '../../../ui/use-answer.ts';
import { usePolls } from '../../../ui/use-polls.ts';
import { useFollowedNews, useNews } from '../../../host/session-news.ts';
import { Failure } from '../sessions/parts.tsx';
import { DayChart, daysBefore } from './day-chart.tsx';
import { Quotas } from './quotas.tsx';
import { UsageTable } from './usage-table.tsx';
import './usage.css';

const PERIODS = [7, 30, 90];
const ALL_TIME = 0;
/** A sum takes every response in the period, which is too much to repeat for each new one. */
const REFRESH_MS = 10_000;

function Spent({ report, first, last }: { report: UsageReport; first?: string; last: string }): ReactNode {
  const by = useAddress(({ by }) => oneOf(USAGE_GROUPINGS, by)) ?? 'day';
  const labels = { day: t('Day'), agent: t('Agent'), project: t('Project'), model: t('Model') };
  return (
    <>
      <section className="group-box usage-overview" aria-label={t('Total')}>
        <dl>
          <div>
            <dt>{t('Tokens')}</dt>
            <dd>{tokenCount(tokensOf(report.total))}</dd>
          </div>
          <div>
            <dt>{t('Estimated cost')}</dt>
            <dd>{costLabel(report.total)}</dd>
          </div>
        </dl>
        <DayChart rows={report.day} first={first} last={last} />
      </section>
      <Tabs.Root value={by} onValueChange={(chosen: UsageGrouping) => go({ by: chosen })}>
        <Tabs.List className="tabs" activateOnFocus>
          {USAGE_GROUPINGS.map((name) => (
            <Tabs.Tab key={name} value={name}>
              {labels[name]}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={by}>
          <UsageTable report={report} by={by} label={labels[by]} />
        </Tabs.Panel>
      </Tabs.Root>
      <p className="muted usage-note">{costNote()}</p>
    </>
  );
}

export function UsagePage(): ReactNode {
  useFollowedNews();
  const indexing = useNews((news) => news.indexing !== null);
  const days = useAddress(({ days }) => oneOf([...PERIODS, ALL_TIME], days)) ?? 30;
  const polls = usePolls(REFRESH_MS);
  const ask = useCallback(async () => {
    const last = calendarOf()(Date.now());
    const first = days ? daysBefore(last, days - 1) : undefined;
    // The explorer's server may be in another zone.
    const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
    return { report: await call('usage', { since: first, timeZone }), first, last };
  }, [days]);
  const answer = useAnswer(ask, `${polls} ${indexing}`);
  const { value } = answer;
  const periods = PERIODS.map((days) => [days, t('Last {{days}} days', { days })] as const);
  return (
    <div className="page usage-page">
      <header>
        <h1>{t('Usage')}</h1>
        <Select
          aria-label={t('Period')}
          value={days}
          options={[...periods, [ALL_TIME, t('All time')]]}
          onChange={(chosen) => go({ days: String(chosen) })}
        />
      </header>
      <Failure answer={answer} />
      {indexing && (
        <p className="muted" role="status">
          {t('Sessions are still being read, so these figures will grow.')}
        </p>
      )}
      {value && <Quotas quotas={value.report.quotas} />}
      {value && value.report.day.length > 0 && <Spent {...value} />}
      {value?.report.day.length === 0 && !indexing && (
        <p className="muted">{t('No agent recorded any tokens in this period.')}</p>
      )}
    </div>
  );
}
