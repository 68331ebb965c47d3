import { FileText, type LucideIcon, Pencil, Terminal, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../../electron/api/language.ts';
import type { ActionKind, ActionRow } from '../../electron/api/model/session.ts';
import { inert } from '../../electron/api/wording/words.ts';
import { StatusIcon } from '../ui/status.tsx';
import { Fold, type FoldState } from './fold.tsx';
import { Images } from './images.tsx';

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

export function Diff({ diff }: { diff: string }): ReactNode {
  return (
    <pre className="diff" tabIndex={0}>
      {inert(diff)
        .split('\n')
        .map((line, index) => (
          <span key={index} data-mark={line[0]}>
            {line}
            {'\n'}
          </span>
        ))}
    </pre>
  );
}

export function ActionView({ row, cwd, ...fold }: FoldState & { row: ActionRow; cwd: string }): ReactNode {
  const { action, tool, command, path, input, output, diff, outcome, byPerson } = row;
  const place = cwd && path?.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
  const subject = command ?? [input, place].filter(Boolean).join('  ');
  const whole = command ?? input;
  const showsDiff = diff !== undefined && outcome !== 'failed';
  const name = byPerson ? (byPerson === 'private' ? '!!' : '!') : action === 'command' && command ? '' : tool;
  const line = (
    <>
      {name && <span className="tool-name">{name}</span>}
      <span className="truncate mono subject">{inert(subject.slice(0, 300))}</span>
      <OutcomeMark row={row} />
    </>
  );
  return (
    <>
      {/* The person ran it to see its output, so it starts open. */}
      <Fold icon={ICONS[action]} line={line} {...fold} open={fold.open !== Boolean(byPerson)}>
        {whole && (whole.length > SHORT_COMMAND_CHARS || whole.includes('\n')) && (
          <pre className="output" tabIndex={0}>
            {inert(whole)}
          </pre>
        )}
        {showsDiff ? (
          <Diff diff={diff} />
        ) : (
          <pre className="output" tabIndex={0}>
            {inert(output ?? '').trimEnd() || (outcome === 'running' ? t('No output yet.') : t('No output.'))}
          </pre>
        )}
      </Fold>
      <Images images={row.images} />
    </>
  );
}
