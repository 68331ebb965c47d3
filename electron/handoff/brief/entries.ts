// What sections are made of.
import type { Mode } from '../../api/model/handoff.ts';
import type { Quoter } from '../quoting.ts';
import type { Action, WorkingState } from '../state/working-state.ts';

export interface Entry {
  /** From the shortest to the fullest. Only those that may be used get written. */
  forms: (() => string)[];
  /** Where it stands in its section. A section lists its entries by importance instead. */
  position: number;
}

/** What every section is written from. Its `actions` are those that curation lets through. */
export interface Material extends WorkingState {
  rejected: Action[];
  mode: Mode;
  quote: Quoter;
}

export function entry(position: number, ...forms: (() => string)[]): Entry {
  return { position, forms };
}

/** A form for each size, up to the first that holds all of `text`. */
export function sized(
  position: number,
  text: string,
  sizes: number[],
  write: (maxChars: number) => string,
): Entry {
  const needed = sizes.filter((_, at) => (sizes[at - 1] ?? -1) < text.length);
  return entry(position, ...needed.map((size) => () => write(size)));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
