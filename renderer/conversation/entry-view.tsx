// One entry of a conversation. A call lists the subagents that it started, and each opens to entries of its own.
import { Bot } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { say, t } from '../../electron/api/language.ts';
import { isBusy } from '../../electron/api/model/availability.ts';
import type { Row } from '../../electron/api/model/session.ts';
import type { Subagent, SubagentsByCall } from '../../electron/api/model/steps.ts';
import { inert, statusLabel } from '../../electron/api/wording/words.ts';
import { Button } from '../ui/controls.tsx';
import { StatusIcon } from '../ui/status.tsx';
import { entriesOf, type Entry, NO_CHOICES, toggled } from './entries.ts';
import { Fold } from './fold.tsx';
import { RowView } from './row-view.tsx';
import { type Source, SourceContext } from './source.ts';
import { stepCount, StepsLine } from './steps-line.tsx';
import { useRows } from './use-rows.ts';
import { useSubagents } from './use-subagents.ts';

const NO_ROWS: Row[] = [];

interface EntryProps {
  entry: Entry;
  subagents: SubagentsByCall;
  focused?: boolean;
  onToggle: (entry: Entry) => void;
  onRetry?: () => void;
}

function SubagentConversation({
  subagent: { id, cwd, status, updatedAt },
}: {
  subagent: Subagent;
}): ReactNode {
  const { value: held, failure, extend } = useRows(id, undefined, `${status} ${updatedAt}`);
  const source = useMemo<Source>(() => ({ kind: 'session', id, cwd: cwd ?? '' }), [id, cwd]);
  const [choices, setChoices] = useState(NO_CHOICES);
  const subagents = useSubagents(source, held?.rows ?? NO_ROWS, isBusy(status));
  if (!held) return <p className="muted">{failure ? say(failure) : t('Reading the session…')}</p>;
  return (
    <SourceContext value={source}>
      {held.from > 0 && (
        <Button look="link" onClick={() => extend('earlier')}>
          {t('Show earlier')}
        </Button>
      )}
      <div className="subagent-rows">
        {entriesOf(held.rows, isBusy(status) ? 0 : held.rows.length, choices).map((entry) => (
          <EntryView
            key={`${entry.kind} ${entry.row.id}`}
            entry={entry}
            subagents={subagents}
            onToggle={(one) => setChoices((before) => toggled(before, one))}
          />
        ))}
      </div>
    </SourceContext>
  );
}

function SubagentLine({ subagent }: { subagent: Subagent }): ReactNode {
  const { title, actionCount, status } = subagent;
  const [open, setOpen] = useState(false);
  const line = (
    <>
      <span className="truncate subject">{inert(title ?? t('Subagent'))}</span>
      {actionCount > 0 && <span className="outcome muted">{stepCount(actionCount)}</span>}
      <span className="outcome" role="img" aria-label={statusLabel(status)}>
        <StatusIcon status={status} size={12} />
      </span>
    </>
  );
  return (
    <div className="subagent-line">
      <Fold icon={Bot} line={line} open={open} onToggle={() => setOpen(!open)}>
        <SubagentConversation subagent={subagent} />
      </Fold>
    </div>
  );
}

export function EntryView({ entry, subagents, focused = false, onToggle, onRetry }: EntryProps): ReactNode {
  if (entry.kind === 'steps') {
    const started = entry.rows.reduce((total, { id }) => total + (subagents[id]?.length ?? 0), 0);
    return (
      <div className="steps" data-row={entry.row.id}>
        <StepsLine
          rows={entry.rows}
          subagents={started}
          open={entry.isOpen}
          onToggle={() => onToggle(entry)}
        />
      </div>
    );
  }
  return (
    <div className="entry" data-step={entry.isStep} data-row={entry.row.id}>
      <RowView {...entry} focused={focused} onToggle={onToggle} onRetry={onRetry} />
      {subagents[entry.row.id]?.map((subagent) => (
        <SubagentLine key={subagent.id} subagent={subagent} />
      ))}
    </div>
  );
}
