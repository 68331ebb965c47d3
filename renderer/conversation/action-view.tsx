import { FileText, type LucideIcon, Pencil, Terminal, Wrench } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useMemo } from 'react';
import { t } from '../../electron/api/language.ts';
import { gistOf } from '../../electron/api/wording/gist.ts';
import { fileCount } from '../../electron/api/model/changes.ts';
import { editedFiles } from '../../electron/api/model/edits.ts';
import type { ActionKind, ActionRow } from '../../electron/api/model/session.ts';
import { folderName, inert } from '../../electron/api/wording/words.ts';
import { StatusIcon } from '../ui/status.tsx';
import { clockTime } from '../ui/time.ts';
import { PathText } from '../ui/path-text.tsx';
import { EditView, FileName, withinFolder } from './edit-view.tsx';
import { Fold, type FoldState } from './fold.tsx';
import { Images } from './images.tsx';
import { withPathLinks } from './path-link.tsx';
import { useSource } from './source.ts';
import { useFollowing } from './use-following.ts';

const ICONS: Record<ActionKind, LucideIcon> = {
  command: Terminal,
  edit: Pencil,
  read: FileText,
  other: Wrench,
};
/** Longer than this, a command may not fit on its line. */
const SHORT_COMMAND_CHARS = 36;

function OutcomeMark({ row: { outcome, diff } }: { row: ActionRow }): ReactNode {
  if (outcome === 'running')
    return (
      <span role="img" aria-label={t('Running')} className="outcome">
        <StatusIcon status="running" size={12} />
      </span>
    );
  if (outcome !== 'ok') {
    return (
      <span className="outcome" data-status={outcome}>
        {outcome === 'failed' ? t('failed') : t('interrupted')}
      </span>
    );
  }
  const added = diff?.match(/^\+(?!\+\+ )/gm)?.length;
  const removed = diff?.match(/^-(?!-- )/gm)?.length;
  return (
    <>
      {added && (
        <span className="outcome" data-status="completed">
          +{added}
        </span>
      )}
      {removed && (
        <span className="outcome" data-status="failed">
          −{removed}
        </span>
      )}
    </>
  );
}

/** A command's verdict is at its end, so that is followed until the person scrolls up. */
function Output({ row: { action, outcome, output = '' } }: { row: ActionRow }): ReactNode {
  const { attach, keepUp } = useFollowing(action === 'command');
  const isRunning = outcome === 'running';
  const text = useMemo(() => {
    const shown = inert(output).trimEnd();
    return isRunning ? shown : shown && withPathLinks(shown);
  }, [output, isRunning]);
  useLayoutEffect(keepUp, [keepUp, text]);
  return (
    <pre ref={attach} className="output" tabIndex={0}>
      {text || (isRunning ? t('No output yet.') : t('No output.'))}
    </pre>
  );
}

function subjectOf({ action, command, input = '', path = '', paths, diff }: ActionRow, cwd: string): string {
  if (command !== undefined) return command;
  if (!paths) return `${action === 'other' ? gistOf(input) : input}  ${withinFolder(path, cwd)}`.trim();
  // A move has two paths, and is one file.
  const files = editedFiles({ diff }).flatMap((file) => file.movedTo ?? (file.path || []));
  const named = files.length > 0 ? files : paths;
  return `${fileCount(named.length)}: ${named.map(folderName).join(', ')}`;
}

function Particulars({ row }: { row: ActionRow }): ReactNode {
  const { action, command, input, path, diff, outcome } = row;
  const { cwd } = useSource();
  const whole = command ?? input;
  const showsDiff = diff !== undefined && outcome !== 'failed';
  return (
    <>
      {whole && (whole.length > SHORT_COMMAND_CHARS || whole.includes('\n') || action === 'other') && (
        <pre className="output" tabIndex={0}>
          {inert(whole)}
        </pre>
      )}
      {path && !showsDiff && input === undefined && <FileName path={path} cwd={cwd} />}
      {showsDiff ? <EditView diff={diff} path={path} cwd={cwd} /> : <Output row={row} />}
    </>
  );
}

export function ActionView({ row, ...fold }: FoldState & { row: ActionRow }): ReactNode {
  const { action, tool, command, byPerson, at } = row;
  const { cwd } = useSource();
  const name = byPerson ? (byPerson === 'private' ? '!!' : '!') : action === 'command' && command ? '' : tool;
  const Subject = row.path && !row.paths && !row.input && !command ? PathText : 'span';
  const line = (
    <>
      {name && <span className="tool-name">{name}</span>}
      <Subject className="truncate mono subject" title={at === null ? undefined : clockTime(at)}>
        {inert(subjectOf(row, cwd).slice(0, 300))}
      </Subject>
      <OutcomeMark row={row} />
    </>
  );
  return (
    <>
      <Fold icon={ICONS[action]} line={line} {...fold}>
        <Particulars row={row} />
      </Fold>
      <Images images={row.images} />
    </>
  );
}
