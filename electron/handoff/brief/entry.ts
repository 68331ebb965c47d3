// What sections are made of.
import type { Mode, SectionId } from '../../api/model/handoff.ts';
import { blockQuote, type Quoter } from '../quoting.ts';
import type { Action, WorkingState } from '../state/working-state.ts';
import type { Conversation } from './conversation.ts';

/** Entries that the budget treats alike: those of a section, or the part of one that matters more or less. */
export type Layer = SectionId | 'previousReply' | 'questions' | 'lastActions' | 'notes' | 'memory';

export interface Entry {
  /** Where it stands in its section. A section lists its entries by importance instead. */
  position: number;
  /** Its section's, when absent. */
  layer?: Layer;
  /** The least `maxChars` at which it is whole. */
  fullSize: number;
  /** `maxChars` bounds what it quotes, not its label. */
  write: (maxChars: number) => string;
}

/** What every section is written from. */
export interface BriefInput extends WorkingState {
  conversation: Conversation;
  /** The actions that the person has not excluded by number. */
  included: Action[];
  /** Those of them whose details the profile lets through. */
  admitted: Set<Action>;
  /** For the section on discarded paths, and empty unless that was asked for. */
  rejected: Action[];
  omitted: readonly SectionId[];
  mode: Mode;
  quote: Quoter;
}

export function fixed(position: number, write: () => string): Entry {
  return { position, fullSize: 0, write };
}

export function quoted(position: number, label: string, text: string, quote: Quoter): Entry {
  const write = (maxChars: number): string => `${label}\n${blockQuote(quote.message(text, maxChars))}\n`;
  return { position, fullSize: text.length, write };
}
