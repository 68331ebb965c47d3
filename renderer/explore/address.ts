// Where the person is in the Hub. In a browser that is the URL, so reload, Back and a shared link work.
import { create } from 'zustand';
import { inBrowser } from '../host/bridge.ts';

/** Anyone can edit a URL, so whoever reads a value checks it. */
export type Address = Readonly<Record<string, string | undefined>>;

function inUrl(): Address {
  return inBrowser ? Object.fromEntries(new URLSearchParams(location.search)) : {};
}

export const useAddress = create<Address>(inUrl);

let lastRun: string | undefined;

if (inBrowser) {
  addEventListener('popstate', () => {
    lastRun = undefined;
    useAddress.setState(inUrl(), true);
  });
}

function write(change: Address, method: 'pushState' | 'replaceState'): void {
  const entries = Object.entries({ ...useAddress.getState(), ...change }).filter(
    (entry): entry is [string, string] => Boolean(entry[1]),
  );
  useAddress.setState(Object.fromEntries(entries), true);
  if (!inBrowser) return;
  const url = new URL(location.href);
  url.search = new URLSearchParams(entries).toString();
  if (url.href !== location.href) history[method](null, '', url);
}

/** A step that Back undoes. Steps of one `run`, such as the letters of a query, are undone together. */
export function go(change: Address, run?: string): void {
  write(change, run !== undefined && run === lastRun ? 'replaceState' : 'pushState');
  lastRun = run;
}

/** For what is worth a reload but not a step back, such as how far a list is scrolled. */
export function amend(change: Address): void {
  write(change, 'replaceState');
}

export function oneOf<Value extends string | number>(
  values: readonly Value[],
  given: string | undefined,
): Value | undefined {
  return values.find((value) => String(value) === given);
}
