import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { currentLanguage, t } from '../../../../electron/api/language.ts';
import { periodLabels } from '../../../../electron/api/wording/task-words.ts';
import type { DaySavings, Gain } from '../../../../electron/api/model/tasks.ts';
import { tokenCount } from '../../../../electron/api/wording/words.ts';
import { Group } from '../parts.tsx';

function dayName(day: string): string {
  return new Date(day).toLocaleDateString(currentLanguage(), {
    month: 'short',
    day: 'numeric',
    timeZone: 'UTC',
  });
}

function dayInWords({ day, hook, workflow }: DaySavings): string {
  return t('{{day}}: {{hooks}} by hooks, {{workflows}} by workflows', {
    day: dayName(day),
    hooks: tokenCount(hook.tokens),
    workflows: tokenCount(workflow.tokens),
  });
}

function Bars({ days }: { days: DaySavings[] }): ReactNode {
  const top = Math.max(...days.map(({ total }) => total.tokens));
  if (top === 0)
    return <p className="setting muted">{t('No recovery has saved anything in the last 30 days.')}</p>;
  const inWords = days.filter(({ total }) => total.tokens).map(dayInWords);
  return (
    <figure className="gain-chart muted">
      <span>{t('{{tokens}} tokens a day', { tokens: tokenCount(top) })}</span>
      <div className="gain-bars" role="img" aria-label={inWords.join('; ')}>
        {days.map((day) => (
          <div key={day.day} title={dayInWords(day)}>
            {(['hook', 'workflow'] as const).map((source) => (
              <div
                key={source}
                data-source={source}
                style={{ height: `${(day[source].tokens / top) * 100}%` }}
              />
            ))}
          </div>
        ))}
      </div>
      <figcaption>
        <span>{days[0] && dayName(days[0].day)}</span>
        <span>{t('Today')}</span>
      </figcaption>
    </figure>
  );
}

export function GainChart({ gain }: { gain: Gain }): ReactNode {
  const rows = [
    ['hook', t('Hooks')],
    ['workflow', t('Workflows')],
    ['total', t('Total')],
  ] as const;
  return (
    <Group title={t('Estimated tokens saved')}>
      <Bars days={gain.graph} />
      <table className="gain-table">
        <thead>
          <tr>
            <th scope="col">{t('Source')}</th>
            {periodLabels().map(([period, label]) => (
              <th key={period} scope="col">
                {label}
              </th>
            ))}
            <th scope="col">{t('Recoveries')}</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([source, label]) => (
            <tr key={source}>
              <th scope="row">
                <span data-source={source} /> {label}
              </th>
              {periodLabels().map(([period]) => (
                <td key={period}>{tokenCount(gain.periods[period][source].tokens)}</td>
              ))}
              <td>{gain.periods.allTime[source].recoveries}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <details className="work-item">
        <summary className="setting muted">
          <ChevronRight size={13} aria-hidden />
          {t('Assumptions')}
        </summary>
        <div className="work-detail">
          {gain.assumptions.map((assumption) => (
            <p key={assumption}>{assumption}</p>
          ))}
        </div>
      </details>
    </Group>
  );
}
