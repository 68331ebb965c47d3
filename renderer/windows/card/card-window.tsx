import type { ReactNode } from 'react';
import { create } from 'zustand';
import { bridge, query } from '../../host/bridge.ts';
import { followPickle } from './card-store.ts';
import { Card } from './card.tsx';
import { rehearse } from './spare-rehearsal.tsx';

const useIsSpare = create(() => true);

function become(id: string): void {
  history.replaceState(null, '', `?${new URLSearchParams({ page: 'card', id }).toString()}`);
  followPickle(id);
  useIsSpare.setState(false);
}

if (query('id')) become(query('id'));
else setTimeout(() => useIsSpare.getState() && rehearse());
bridge.listen((event) => event.type === 'becomeCard' && become(event.id));

/** It may be loaded ahead of need, and told later whose card it is. */
export function CardWindow(): ReactNode {
  return useIsSpare() ? <main className="panel" /> : <Card />;
}
