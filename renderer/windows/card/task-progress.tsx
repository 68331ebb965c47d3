import { ListChecks } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { PickleSummary } from '../../../electron/api/model/pickle.ts';
import type { Row } from '../../../electron/api/model/session.ts';
import { progressLabel } from '../../../electron/api/wording/task-words.ts';
import { useCall } from '../../host/use-call.ts';
import { useCard } from './card-store.ts';
import './task-progress.css';

/** Each agent puts its own prefix before an MCP tool's name. */
const TASK_CHANGE = /(enqueue_batch|complete_batch|fail_task|claim_task|release_task)$/;
/** Some agents store a tool's JSON inside JSON of their own. */
const WORKFLOW = /"workflow\\?":\s*\\?"([^"\\]+)/g;

/** A line for each finished call that changed a task: its workflows, separated by tabs. */
function taskCalls(rows: Row[]): string {
  let calls = '';
  for (const row of rows) {
    if (row.kind !== 'action' || row.outcome !== 'ok' || !TASK_CHANGE.test(row.tool)) continue;
    const named = `${row.input ?? ''} ${row.output ?? ''}`.matchAll(WORKFLOW);
    calls += `${Array.from(named, (match) => match[1]).join('\t')}\n`;
  }
  return calls;
}

/** Asks again only when the session's status changes or it has changed a task. */
export function TaskProgress({ pickle: { cwd, nativeId, status } }: { pickle: PickleSummary }): ReactNode {
  const calls = useCard(({ rows }) => taskCalls(rows));
  const workflows = [...new Set(calls.split(/[\t\n]/))];
  const progress = useCall('taskProgress', { cwd, nativeId, workflows }, `${status} ${calls}`).value;
  if (!progress) return null;
  return (
    <div className="task-progress">
      <ListChecks size={13} aria-hidden />
      <progress value={progress.done} max={progress.total} aria-label={t('Tasks')} />
      <span>{progressLabel(progress)}</span>
      {progress.next !== null && (
        <span className="truncate" title={progress.next}>
          · {t('Next: {{title}}', { title: progress.next })}
        </span>
      )}
    </div>
  );
}
