import { ListChecks } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { t } from '../../electron/api/language.ts';
import { fileCount } from '../../electron/api/model/changes.ts';
import type { Row } from '../../electron/api/model/session.ts';
import type { Work } from '../../electron/api/model/steps.ts';
import { call } from '../host/bridge.ts';
import { useAnswer } from '../ui/use-answer.ts';
import { Fold, type FoldState } from './fold.tsx';
import { useSource } from './source.ts';

/** By a stretch's last row, so that a line which scrolls back into view is whole at once. */
const known = new WeakMap<Row, Work | null>();

export function stepCount(total: number): string {
  return total === 1 ? t('1 step') : t('{{total}} steps', { total });
}

/** The host has the whole stretch, and can read shell commands. Until it answers, the rows that are here count. */
export function StepsLine({
  rows,
  subagents,
  ...fold
}: FoldState & { rows: readonly Row[]; subagents: number }): ReactNode {
  const { kind, id } = useSource();
  const last = rows.at(-1) as Row;
  const ask = useCallback(async () => {
    if (!known.has(last))
      known.set(last, await call(kind === 'pickle' ? 'pickleWork' : 'sessionWork', { id, rowId: last.id }));
    return known.get(last);
  }, [kind, id, last]);
  const work = useAnswer(ask).value ?? known.get(last);
  const facts = [
    stepCount(work?.calls ?? rows.filter((row) => row.kind === 'action').length),
    subagents > 0 && (subagents === 1 ? t('1 subagent') : t('{{total}} subagents', { total: subagents })),
    work?.files && fileCount(work.files),
  ];
  const line = (
    <span className="truncate">
      {facts.filter(Boolean).join(' · ')}
      {work?.tests && ' · '}
      {work?.tests === 'pass' && <span data-status="completed">{t('tests pass')}</span>}
      {work?.tests === 'fail' && <span data-status="failed">{t('tests fail')}</span>}
    </span>
  );
  return <Fold icon={ListChecks} line={line} {...fold} />;
}
