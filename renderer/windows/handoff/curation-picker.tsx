import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import { type Mark, markLabel, MARKS } from '../../../electron/api/model/handoff.ts';
import { t } from '../../../electron/api/language.ts';
import { call } from '../../host/bridge.ts';
import { Select } from '../../ui/controls.tsx';
import { showOutcome } from '../../ui/flash.tsx';
import './curation-picker.css';

/** By session, then by row. */
const useMarks = create<Record<string, Record<string, Mark | undefined> | undefined>>(() => ({}));
/** How many pickers show each session. The first one asks for all of them. */
const showing = new Map<string, number>();

/** A session's requests go one at a time, since a browser's could overtake each other. */
const lastRequests = new Map<string, Promise<unknown>>();

/** Shows the host's marks once it has `change`, unless a later choice is on its way there. */
function load(id: string, change?: () => Promise<unknown>): Promise<unknown> {
  const refresh = async (): Promise<void> => {
    const marks = await call('actionMarks', { id });
    if (lastRequests.get(id) === request) useMarks.setState({ [id]: marks });
  };
  const request: Promise<unknown> = Promise.resolve(lastRequests.get(id))
    .catch(() => undefined)
    .then(change)
    .finally(refresh);
  lastRequests.set(id, request);
  return request;
}

function follow(id: string): () => void {
  const others = showing.get(id) ?? 0;
  showing.set(id, others + 1);
  if (others === 0) showOutcome(load(id));
  return () => void showing.set(id, (showing.get(id) ?? 1) - 1);
}

export function CurationPicker({ sessionId: id, rowId }: { sessionId: string; rowId: string }): ReactNode {
  useEffect(() => follow(id), [id]);
  const mark = useMarks((sessions) => sessions[id]?.[rowId]);
  const choose = (chosen: Mark | undefined): void => {
    // At once, so that the next key starts from here.
    useMarks.setState((sessions) => ({ [id]: { ...sessions[id], [rowId]: chosen } }));
    showOutcome(load(id, () => call('markAction', { id, rowId, mark: chosen ?? null })));
  };
  return (
    <Select
      className="curation-picker"
      aria-label={t('Mark for handoffs')}
      data-mark={mark}
      value={mark}
      options={[[undefined, t('Unmarked')], ...MARKS.map((one) => [one, markLabel(one)] as const)]}
      onChange={choose}
    />
  );
}
