// Input outside a draft, stored as it comes, so that no crash takes it.
import * as z from 'zod';
import { command, returning } from './table.ts';

const field = z.object({ field: z.string() });
/** What is kept goes when that Pickle or that image does. */
const place = field.extend({ id: z.string().optional(), imageId: z.string().optional() });
export type UnsentPlace = z.infer<typeof place>;

/** 16 kHz mono. */
export const samples = z.custom<Float32Array>((value) => value instanceof Float32Array);

export interface Recording {
  field: string;
  samples: Float32Array;
}

export const unsentMethods = {
  /** Words for a Pickle. They join its draft when the caller goes, or else when the host next starts. */
  keepMessage: command(field.extend({ id: z.string(), text: z.string() })),
  /** Makes them join it now. */
  moveToDraft: command(field),
  /** What belongs in no draft, and waits for its field to be shown again. */
  keepValue: command(place.extend({ text: z.string() })),
  keptValue: returning<string | null>()(field),
  /** The next piece of a recording. Without a Pickle, it is Quick Input's. */
  keepSpeech: command(place.extend({ samples })),
  keptRecordings: returning<Recording[]>()(z.object({ id: z.string().optional() })),
  /** It has been sent, saved or given up. */
  dropUnsent: command(field),
};
export type UnsentMethods = typeof unsentMethods;
