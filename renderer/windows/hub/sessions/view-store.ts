// The Sessions page's part of the address.
import { useShallow } from 'zustand/react/shallow';
import { AGENT_IDS, type AgentId, type Status, STATUSES } from '../../../../electron/api/model/session.ts';
import { amend, go, oneOf, useAddress } from '../../../explore/address.ts';

const PAGE_SESSIONS = 100;
const TABS = ['summary', 'conversation', 'timeline'] as const;

export const [LIST_ID, SEARCH_ID, SESSION_ID] = ['session-list', 'session-search', 'session-pane'];

export interface Filter {
  query: string;
  agent?: AgentId;
  project?: string;
  status?: Status;
}

export type SessionTab = (typeof TABS)[number];
/** The one that shows where there is no room for both. */
export type Pane = 'list' | 'session';

export interface Selection {
  /** Its entry in the list. */
  listedId: string;
  /** The session on view: the listed one, or a subagent of it. */
  id: string;
  /** Where its conversation opens. */
  rowId?: string;
}

export function useFilter(): Filter {
  return useAddress(
    useShallow(({ query = '', agent, project, status }) => ({
      query,
      agent: oneOf(AGENT_IDS, agent),
      project: project || undefined,
      status: oneOf(STATUSES, status),
    })),
  );
}

export function useLimit(): number {
  return useAddress(({ listed = '' }) => (/^[1-9]\d{0,5}$/.test(listed) ? Number(listed) : PAGE_SESSIONS));
}

export function useSelection(): Selection | undefined {
  return useAddress(
    useShallow(({ session, subagent, row }) =>
      session ? { listedId: session, id: subagent || session, rowId: row } : undefined,
    ),
  );
}

export function useTab(): SessionTab {
  return useAddress(({ tab }) => oneOf(TABS, tab) ?? 'summary');
}

export function usePane(): Pane {
  return useAddress(({ session, pane }) => (session && pane !== 'list' ? 'session' : 'list'));
}

export function focusOn(elementId: string): void {
  document.getElementById(elementId)?.focus();
}

export function changeFilter(change: Partial<Filter>): void {
  go({ ...change, listed: undefined }, Object.keys(change).join());
}

export function clearFilter(): void {
  changeFilter({ query: '', agent: undefined, project: undefined, status: undefined });
  focusOn(SEARCH_ID);
}

export function listMore(listed: number): void {
  amend({ listed: String(listed + PAGE_SESSIONS) });
}

export function showTab(tab: SessionTab): void {
  go({ tab, at: undefined });
}

export function showList(): void {
  go({ pane: 'list' });
  focusOn(LIST_ID);
}

/** With the `pane` left at the list, the person is only passing through, and Back skips the sessions between. */
export function select({ listedId, id, rowId }: Selection, pane: Pane = 'session'): void {
  const before = useAddress.getState();
  const subagent = id === listedId ? undefined : id;
  const isSame = before.session === listedId && before.subagent === subagent && before.row === rowId;
  go(
    {
      session: listedId,
      subagent,
      row: rowId,
      pane: pane === 'list' ? pane : undefined,
      ...(rowId && { tab: 'conversation' }),
      ...((rowId || !isSame) && { at: undefined }),
    },
    pane === 'list' ? 'passing' : undefined,
  );
}

/** Moves within the selected session and its subagents. What was pressed goes, so the pane keeps the focus. */
export function goTo(id: string, rowId?: string): void {
  focusOn(SESSION_ID);
  select({ listedId: useAddress.getState().session ?? id, id, rowId });
}
