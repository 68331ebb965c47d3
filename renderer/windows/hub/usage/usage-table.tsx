import type { ReactNode } from 'react';
import { t } from '../../../../electron/api/language.ts';
import { AGENT_NAMES } from '../../../../electron/api/model/agents.ts';
import type { AgentId } from '../../../../electron/api/model/session.ts';
import {
  UNKNOWN,
  type UsageGrouping,
  type UsageReport,
  type UsageRow,
} from '../../../../electron/api/model/usage.ts';
import { costLabel } from '../../../../electron/api/wording/usage-words.ts';
import { folderName, homeRelative, inert, tokenCount } from '../../../../electron/api/wording/words.ts';
import { useHost } from '../../../host/host-store.ts';
import { dayLabel } from './day-chart.tsx';

function Name({ by, name }: { by: UsageGrouping; name: string }): ReactNode {
  const home = useHost((host) => host.shared.home);
  if (name === UNKNOWN) return t('Unknown');
  if (by === 'day') return dayLabel(name);
  if (by === 'agent') return AGENT_NAMES[name as AgentId];
  if (by === 'model') return inert(name);
  return (
    <>
      {inert(folderName(name))}
      <div className="truncate muted">{inert(homeRelative(name, home))}</div>
    </>
  );
}

function Line({ row, title, children }: { row: UsageRow; title?: string; children: ReactNode }): ReactNode {
  return (
    <tr>
      <th scope="row" className="truncate" title={title}>
        {children}
      </th>
      {[row.input, row.output, row.cacheRead, row.cacheWrite].map((count, column) => (
        <td key={column} title={count.toLocaleString()}>
          {tokenCount(count)}
        </td>
      ))}
      <td>{costLabel(row)}</td>
    </tr>
  );
}

export function UsageTable({
  report,
  by,
  label,
}: {
  report: UsageReport;
  by: UsageGrouping;
  label: string;
}): ReactNode {
  const heads = [label, t('Input'), t('Output'), t('Cache read'), t('Cache write'), t('Estimated cost')];
  return (
    <table className="usage-table">
      <thead>
        <tr>
          {heads.map((head) => (
            <th key={head} scope="col">
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {(by === 'day' ? report.day.toReversed() : report[by]).map((row) => (
          <Line key={row.key} row={row} title={inert(row.key)}>
            <Name by={by} name={row.key} />
          </Line>
        ))}
      </tbody>
      <tfoot>
        <Line row={report.total}>{t('Total')}</Line>
      </tfoot>
    </table>
  );
}
