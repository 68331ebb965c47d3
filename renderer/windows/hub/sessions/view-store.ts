import { create } from 'zustand';
import type { AgentId, Status } from '../../../../electron/api/model/session.ts';

export const PAGE_SESSIONS = 100;

export interface Filter {
  query: string;
  agent?: AgentId;
  project?: string;
  status?: Status;
}

export type SessionTab = 'summary' | 'conversation' | 'timeline';

export interface Selection {
  /** Its entry in the list. */
  listedId: string;
  /** The session on view: the listed one, or a subagent of it. */
  id: string;
  /** Where its conversation opens. */
  rowId?: string;
}

interface View {
  filter: Filter;
  limit: number;
  selection: Selection | null;
  tab: SessionTab;
}

/** Outside the page, so that a visit to another page loses nothing. */
export const useView = create<View>(() => ({
  filter: { query: '' },
  limit: PAGE_SESSIONS,
  selection: null,
  tab: 'summary',
}));

export function changeFilter(change: Partial<Filter>): void {
  useView.setState(({ filter }) => ({ filter: { ...filter, ...change }, limit: PAGE_SESSIONS }));
}

export function clearFilter(): void {
  useView.setState({ filter: { query: '' }, limit: PAGE_SESSIONS });
}

export function select(selection: Selection): void {
  useView.setState(({ tab }) => ({ selection, tab: selection.rowId ? 'conversation' : tab }));
}

/** Moves within the selected session and its subagents. */
export function goTo(id: string, rowId?: string): void {
  select({ listedId: useView.getState().selection?.listedId ?? id, id, rowId });
}
