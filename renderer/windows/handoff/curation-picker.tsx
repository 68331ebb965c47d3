import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { type Mark, markLabel, MARKS } from '../../../electron/api/model/handoff.ts';
import { t } from '../../../electron/api/language.ts';
import { call } from '../../host/bridge.ts';
import { attempt } from '../../ui/flash.tsx';
import './curation-picker.css';

/** By session, then by row. */
const useMarks = create<Record<string, Record<string, Mark> | undefined>>(() => ({}));
/** How many pickers show each session. The first one asks for all of them. */
const showing = new Map<string, number>();

async function load(id: string): Promise<void> {
  useMarks.setState({ [id]: await call('actionMarks', { id }) });
}

function follow(id: string): () => void {
  const others = showing.get(id) ?? 0;
  showing.set(id, others + 1);
  if (others === 0) attempt(load(id));
  return () => void showing.set(id, (showing.get(id) ?? 1) - 1);
}

export function CurationPicker({ sessionId: id, rowId }: { sessionId: string; rowId: string }): ReactNode {
  useEffect(() => follow(id), [id]);
  const mark = useMarks((sessions) => sessions[id]?.[rowId]);
  const choose = (value: string): void => {
    const chosen = MARKS.find((one) => one === value) ?? null;
    attempt(call('markAction', { id, rowId, mark: chosen }).then(() => load(id)));
  };
  return (
    <select
      className="curation-picker"
      aria-label={t('Mark for handoffs')}
      data-mark={mark}
      value={mark ?? ''}
      onChange={({ target }) => choose(target.value)}
    >
      <option value="">{t('Unmarked')}</option>
      {MARKS.map((one) => (
        <option key={one} value={one}>
          {markLabel(one)}
        </option>
      ))}
    </select>
  );
}
