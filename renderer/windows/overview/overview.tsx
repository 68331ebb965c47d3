import { type ReactNode, useEffect } from 'react';
import { flushSync } from 'react-dom';
import { create } from 'zustand';
import type { OverviewView } from '../../../electron/api/methods/desk.ts';
import { bridge, desk } from '../../host/bridge.ts';
import { dismissFlash } from '../../ui/flash.tsx';
import { Finder } from './finder.tsx';
import { GroupName } from './group-name.tsx';
import './overview.css';

const useOverview = create<{ view: OverviewView | null; opening: number }>(() => ({
  view: null,
  opening: 0,
}));

/** At once: the next key is for the new view, and the old one keeps its unsent words as it goes. */
function show(view: OverviewView | null): void {
  flushSync(() => useOverview.setState(({ opening }) => ({ view, opening: opening + 1 })));
}

bridge.listen((event) => event.type === 'overview' && show(event.view));

export function Overview(): ReactNode {
  const { view, opening } = useOverview();
  useEffect(() => {
    if (!view) return undefined;
    dismissFlash();
    void desk('takeKeys', {});
    const onKey = ({ key, isComposing }: KeyboardEvent): void => {
      if (key === 'Escape' && !isComposing) void desk('closeWindow', {});
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [view]);
  if (!view) return null;
  return view.kind === 'list' ? (
    <Finder key={opening} commands={view.commands} />
  ) : (
    <GroupName key={opening} {...view} />
  );
}
