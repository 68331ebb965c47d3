import { create } from 'zustand';
import type { CardState, RowPage } from '../../../electron/api/model/pickle.ts';
import type { EarlierBranch } from '../../../electron/api/model/session.ts';
import { bridge, call } from '../../host/bridge.ts';
import { showOutcome } from '../../ui/flash.tsx';

/** The Pickle of this window. A spare card has none yet, so do not copy it while a module loads. */
export let id = '';

interface CardStore extends RowPage {
  card: CardState | null;
  /** Counts the times that the rows were replaced wholesale. */
  generation: number;
  /** Counts messages sent from this card; each brings the end into view. */
  sent: number;
  /** Null while Find is closed. */
  findText: string | null;
  pickingRewind: boolean;
  offeredBranches: EarlierBranch[];
}

export const useCard = create<CardStore>(() => ({
  card: null,
  from: 0,
  rows: [],
  generation: 0,
  sent: 0,
  findText: null,
  pickingRewind: false,
  offeredBranches: [],
}));

export function followPickle(pickleId: string = id): void {
  id = pickleId;
  showOutcome(call('follow', { id }));
}

bridge.listen((event) => {
  if (event.type === 'card') useCard.setState({ card: event.card });
  if (event.type !== 'rows') return;
  const { from, rows, generation } = useCard.getState();
  if (event.reset) useCard.setState({ from: event.from, rows: event.rows, generation: generation + 1 });
  // After a rewind to before the rows that are here, a fresh last page is needed.
  else if (event.from < from || (event.from === from && from > 0 && event.rows.length === 0)) followPickle();
  else useCard.setState({ rows: [...rows.slice(0, event.from - from), ...event.rows] });
});

export async function loadEarlierRows(): Promise<void> {
  const asked = useCard.getState();
  if (asked.from === 0) return;
  const page = await call('rowsBefore', { id, index: asked.from });
  const now = useCard.getState();
  if (now.generation === asked.generation && now.from === page.from + page.rows.length) {
    useCard.setState({ from: page.from, rows: [...page.rows, ...now.rows] });
  }
}

export function setFindText(findText: string | null): void {
  useCard.setState({ findText });
}

export function pickRewind(pickingRewind: boolean): void {
  useCard.setState({ pickingRewind, offeredBranches: [] });
}

export function offerBranches(offeredBranches: EarlierBranch[]): void {
  useCard.setState({ offeredBranches });
}
