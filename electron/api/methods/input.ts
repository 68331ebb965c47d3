// Picky input: what is typed or spoken from any app, and where it goes.
import * as z from 'zod';
import type { Phrase } from '../language.ts';
import { DESKTOP_CHECKS } from '../model/desktop-checks.ts';
import { MAX_IMAGES, MAX_MESSAGE_CHARS } from '../model/limits.ts';
import type { DraftContent, PickleSummary } from '../model/pickle.ts';
import { command, returning } from './table.ts';
import { samples, unsentMethods } from './unsent.ts';

const nothing = z.object({});

export const inputMethods = {
  ...unsentMethods,
  /** `once` routes the next input alone, and leaves the pin as it is. */
  pin: returning<PickleSummary>()(z.object({ id: z.string().min(1), once: z.boolean().default(false) })),
  unpin: command(z.object({ only: z.enum(['pinned', 'nextTarget']).optional() })),
  ask: returning<PickleSummary>()(
    z.object({
      text: z.string().max(MAX_MESSAGE_CHARS),
      images: z.array(z.string()).max(MAX_IMAGES).default([]),
      /** The recipient that the person was shown; without it, the present one. */
      to: z.string().optional(),
      /** Empties Quick Input's draft in the same transaction. */
      fromDraft: z.boolean().default(false),
    }),
  ),
  quickDraft: returning<DraftContent>()(nothing),
  saveQuickDraft: command(z.object({ text: z.string(), images: z.array(z.string()) })),

  warmSpeech: command(nothing),
  /** With `partial` the recording is still growing, and null means that there are no new words. */
  transcribe: returning<string | null>()(z.object({ samples, partial: z.boolean().default(false) })),
  transcribeFile: returning<string>()(z.object({ file: z.string() })),

  /** Tries it on the person's desktop. Gives the cause and the cure, or null when it works. */
  checkDesktop: returning<Phrase | null>()(z.object({ check: z.enum(DESKTOP_CHECKS) })),
};
export type InputMethods = typeof inputMethods;
