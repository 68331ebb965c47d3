import type { Bridge, DeskMethods } from '../../electron/api/methods/desk.ts';
import type { Methods } from '../../electron/api/methods/host.ts';
import { type Caller, unwrap } from '../../electron/api/methods/table.ts';
import { browserBridge } from './browser-bridge.ts';

/** The page is served by `pickle explore`, which only reads: hide whatever sends, runs or writes. */
export const inBrowser = location.protocol !== 'file:';

type Listener = Parameters<Bridge['listen']>[0];

const outside = inBrowser ? browserBridge : (window as unknown as { pickle: Bridge }).pickle;
const listeners: Listener[] = [];
// Only one, because an event is copied into the page for each.
outside.listen((event) => {
  for (const listener of listeners) listener(event);
});

export const bridge: Bridge = { ...outside, listen: (listener) => void listeners.push(listener) };

function callerOf(table: 'host' | 'desk'): unknown {
  return async (name: string, input: unknown, signal?: AbortSignal) =>
    unwrap(await bridge.call(table, name, input, signal));
}

export const call = callerOf('host') as Caller<Methods>;
export const desk = callerOf('desk') as Caller<DeskMethods>;

export function query(name: string): string {
  return new URLSearchParams(location.search).get(name) ?? '';
}
