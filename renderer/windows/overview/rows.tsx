import { Archive, ChevronRight, History } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { t } from '../../../electron/api/language.ts';
import type { Particulars } from '../../../electron/api/methods/overview.ts';
import { AGENT_NAMES } from '../../../electron/api/model/agents.ts';
import { projectName } from '../../../electron/api/model/tile-groups.ts';
import { latestWords } from '../../../electron/api/wording/error-words.ts';
import { costLabel } from '../../../electron/api/wording/usage-words.ts';
import { duration, folderName, statusLabel } from '../../../electron/api/wording/words.ts';
import { worktreeLabel } from '../../../electron/api/wording/worktree-words.ts';
import { StatusIcon } from '../../ui/status.tsx';
import { relativeTime } from '../../ui/time.ts';
import type { Entry } from './entries.ts';

export const rowIdOf = (key: string): string => `entry-${encodeURIComponent(key)}`;

function Name({ entry: { name, matched = [] } }: { entry: Entry }): ReactNode {
  const letters = [...new Intl.Segmenter().segment(matched.length > 0 ? name : '')];
  return (
    <span className="entry-name truncate">
      {letters.length === 0
        ? name
        : letters.map(({ segment, index }) =>
            matched.includes(index) ? <mark key={index}>{segment}</mark> : segment,
          )}
    </span>
  );
}

interface CellsProps {
  entry: Entry;
  particulars: Particulars | undefined;
  projects: string[];
  now: number;
}

function Cells({ entry, particulars, projects, now }: CellsProps): ReactNode {
  if (entry.kind === 'command')
    return (
      <>
        <ChevronRight size={13} aria-hidden />
        <Name entry={entry} />
      </>
    );
  if (entry.kind === 'past') {
    const { session, archived } = entry;
    const Icon = archived ? Archive : History;
    return (
      <>
        <Icon size={13} role="img" aria-label={archived ? t('Archived') : t('Past sessions')} />
        <Name entry={entry} />
        <span className="truncate">{worktreeLabel(session.cwd ?? '') ?? folderName(session.cwd ?? '')}</span>
        <span className="truncate">{AGENT_NAMES[session.agent]}</span>
        <span className="figure">{relativeTime(session.updatedAt)}</span>
      </>
    );
  }
  const { pickle } = entry;
  const { status, unread, role, project, agent, since } = pickle;
  // Between tool calls, the last words may be the person's own.
  const words = status === 'running' ? pickle.doing : latestWords(pickle);
  return (
    <>
      <span
        role="img"
        aria-label={statusLabel(status)}
        title={statusLabel(status)}
        className="entry-status"
        data-unread={unread}
      >
        <StatusIcon status={status} />
      </span>
      <Name entry={entry} />
      <span className="truncate" data-doing={pickle.doing !== null}>
        {words || statusLabel(status)}
      </span>
      <span className="truncate">
        {role === 'pickle' &&
          [projectName(project, projects), particulars?.branch].filter(Boolean).join(' · ')}
      </span>
      <span className="truncate">{AGENT_NAMES[agent]}</span>
      <span className="figure">{duration(now - Date.parse(since))}</span>
      <span className="figure">{particulars && costLabel(particulars.usage)}</span>
    </>
  );
}

export function EntryRow({
  selected,
  onClick,
  ...cells
}: CellsProps & { selected: boolean; onClick: (click: MouseEvent) => void }): ReactNode {
  const { entry } = cells;
  return (
    <div
      id={rowIdOf(entry.key)}
      role="option"
      className="entry"
      data-kind={entry.kind}
      data-status={entry.kind === 'pickle' ? entry.pickle.status : undefined}
      aria-selected={selected}
      onClick={onClick}
    >
      <Cells {...cells} />
    </div>
  );
}
