import type { Command } from 'commander';
import type { QuotaWindow, UsageGrouping, UsageReport, UsageRow } from '../../api/model/usage.ts';
import { costLabel, costNote, quotaName, quotaState, quotaWarning } from '../../api/wording/usage-words.ts';
import { oneLine, print, warn } from '../kit/output.ts';
import { withProgress } from '../kit/progress.ts';
import { withCatalog } from './sessions.ts';

export interface UsageOptions {
  since?: string;
  by: UsageGrouping;
  quota?: true;
}

function cellsOf(row: UsageRow): string[] {
  const counts = [row.input, row.output, row.cacheRead, row.cacheWrite];
  return [oneLine(row.key), ...counts.map((count) => count.toLocaleString('en')), costLabel(row)];
}

function table(report: UsageReport, by: UsageGrouping): string {
  if (report[by].length === 0) return 'No usage.';
  const heads = [by, 'input', 'output', 'cache read', 'cache write', 'est. cost'];
  const rows = [heads, ...[...report[by], report.total].map(cellsOf)];
  const widths = heads.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    row.map((cell, column) => cell[column === 0 ? 'padEnd' : 'padStart'](widths[column] ?? 0)).join('  ');
  return [...rows.map(line), '', costNote()].join('\n');
}

function quotaLines(quotas: QuotaWindow[]): string {
  return quotas.map((quota) => `${quotaName(quota)}: ${quotaState(quota)}`).join('\n');
}

export async function printUsage({ since, by, quota }: UsageOptions, command: Command): Promise<void> {
  const report = await withCatalog(async (catalog) => {
    await withProgress((onProgress) => catalog.catchUp({}, { onProgress }));
    return catalog.usage(quota ? { sessions: [] } : { since });
  });
  const { quotas } = report;
  if (quota) print(command, quotas, () => quotaLines(quotas) || 'No agent has recorded a current quota.');
  else print(command, report[by], () => `${table(report, by)}\n\n${quotaLines(quotas)}`.trimEnd());
  for (const near of quotas.filter(({ nearLimit }) => nearLimit))
    warn(`${quotaWarning(near)}: ${quotaState(near)}`);
}
