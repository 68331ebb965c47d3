// Wording of tasks and their reports, which windows and the CLI share.
import { t } from '../language.ts';
import type { FileVerdict, Gain, Progress } from '../model/tasks.ts';

export function progressLabel({ total, done, failed }: Progress): string {
  return failed
    ? t('{{done}} of {{total}} tasks done, {{failed}} failed', { done, total, failed })
    : t('{{done}} of {{total}} tasks done', { done, total });
}

export function verdictLabel(verdict: FileVerdict): string {
  const labels: Record<FileVerdict, string> = {
    changed: t('changed, not committed'),
    committed: t('committed'),
    unmerged: t('in its worktree, not merged'),
    unchanged: t('git shows no change'),
    missing: t('no such file'),
    unchecked: t('git cannot check it'),
  };
  return labels[verdict];
}

export function periodLabels(): [keyof Gain['periods'], string][] {
  return [
    ['last24Hours', t('24 hours')],
    ['last30Days', t('30 days')],
    ['allTime', t('All time')],
  ];
}
