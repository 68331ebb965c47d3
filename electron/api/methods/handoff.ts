import * as z from 'zod';
import {
  MARKS,
  type Mark,
  MAX_BUDGET,
  MAX_NOTE_CHARS,
  MIN_BUDGET,
  MODES,
  PROFILES,
  SECTION_IDS,
  type SessionBrief,
  TARGET_IDS,
  type TargetInfo,
} from '../model/handoff.ts';
import { returning } from './table.ts';

/** A session or a Pickle. */
const session = z.object({ id: z.string().min(1) });
const briefRequest = session.extend({
  target: z.enum(TARGET_IDS).optional(),
  tokens: z.int().min(MIN_BUDGET).max(MAX_BUDGET).optional(),
  profile: z.enum(PROFILES).optional(),
  mode: z.enum(MODES).optional(),
  without: z.array(z.enum(SECTION_IDS)).optional(),
  excludeActions: z.array(z.int().min(1)).optional(),
  ignoreCuration: z.boolean().optional(),
  withDiscardedPaths: z.boolean().optional(),
});
export type BriefRequest = z.infer<typeof briefRequest>;

/** These write nothing and start nothing, so a browser may call them. */
export const handoffReadMethods = {
  handoffBrief: returning<SessionBrief>()(briefRequest),
  handoffTargets: returning<TargetInfo[]>()(z.object({})),
  /** By row id. */
  actionMarks: returning<Record<string, Mark>>()(session),
};

const note = z.string().trim().min(1).max(MAX_NOTE_CHARS);

/** What the person adds to a session. */
export const curationMethods = {
  markAction: returning<null>()(session.extend({ rowId: z.string().min(1), mark: z.enum(MARKS).nullable() })),
  setGoal: returning<null>()(session.extend({ text: note })),
  decide: returning<null>()(session.extend({ what: note, why: note })),
  /** Both return the pinned facts. The handler refuses a text that is too long, as any message can be pinned. */
  remember: returning<string[]>()(session.extend({ text: z.string() })),
  unremember: returning<string[]>()(session.extend({ text: z.string() })),
};
export type CurationMethods = typeof curationMethods;

export const handoffMethods = {
  ...handoffReadMethods,
  ...curationMethods,
  saveHandoff: returning<{ file: string }>()(briefRequest),
  /** Starts the target in a new terminal window. */
  launchHandoff: returning<{ file: string; pointer: string | null }>()(
    briefRequest.extend({ target: z.enum(TARGET_IDS) }),
  ),
};
export type HandoffMethods = typeof handoffMethods;
