import * as z from 'zod';
import { LANGUAGES } from '../language.ts';
import { AGENT_IDS } from '../model/session.ts';
import { type Binding, MODIFIERS, parseAccelerator, SHORTCUT_ACTIONS } from './shortcuts.ts';

const rectangle = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });
export type Rectangle = z.infer<typeof rectangle>;

const dockPlace = z.object({
  edge: z.enum(['left', 'right', 'top', 'bottom']),
  /** Where the dock's middle is along the edge, from 0 to 1. */
  along: z.number().min(0).max(1),
  displayId: z.number().nullable(),
});
export type DockPlace = z.infer<typeof dockPlace>;

export const bindingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('doubleTap'), modifier: z.enum(MODIFIERS) }),
  z.object({
    kind: z.literal('hold'),
    modifiers: z
      .array(z.enum(MODIFIERS))
      .min(2)
      .refine((modifiers) => new Set(modifiers).size === modifiers.length, 'A modifier is repeated'),
  }),
  z.object({
    kind: z.literal('accelerator'),
    accelerator: z
      .string()
      .max(80)
      .refine((text) => parseAccelerator(text, 'darwin'), 'Not an accelerator'),
  }),
]) satisfies z.ZodType<Binding>;
export const bindingsSchema = z.record(z.enum(SHORTCUT_ACTIONS), bindingSchema);

const agentAndModel = z.object({ agent: z.enum(AGENT_IDS), model: z.string().trim().max(200) });
const timeOfDay = z.iso.time({ precision: -1 });

export const settingsSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']),
  language: z.enum(['system', ...LANGUAGES]),
  textSize: z.enum(['small', 'normal', 'large', 'larger']),
  /** A program, or a command line with `{file}` and `{line}`. Empty leaves the choice to us. */
  editor: z.string().trim().max(500),
  dock: dockPlace,
  /** For the Pickles that the person has put in no group. */
  groupByProject: z.boolean(),
  /** By the `key` of each `TileGroup`. */
  foldedGroups: z.array(z.string()),
  cardSize: rectangle.pick({ width: true, height: true }),
  /** Where each open card is, by Pickle id. */
  openCards: z.record(z.string(), rectangle),
  recentFolders: z.array(z.string()),
  /** What a new Pickle runs unless told otherwise. An empty model is the agent's own choice. */
  newPickle: agentAndModel,
  notifyByDefault: z.boolean(),
  /** Local times of day between which no banner is shown. */
  quietHours: z.object({ on: z.boolean(), from: timeOfDay, to: timeOfDay }),
  /** Agents whose active sessions stay out of the dock. */
  unwatchedAgents: z.array(z.enum(AGENT_IDS)),
  /** How long a watched session stays once it has finished. */
  lingerMinutes: z.number().min(0),
  /** Where a driven Pickle goes on, unasked, when it reaches a limit. An empty model is the agent's own choice. */
  fallbackOrder: z.array(agentAndModel).max(20),
  shortcuts: bindingsSchema,
  /** How Picky input reaches a Pickle that is running. */
  routedInput: z.enum(['followUp', 'steer']),
  /** The Pickles that get all Picky input, and the next one alone. */
  pinned: z.string().nullable(),
  nextTarget: z.string().nullable(),
  speech: z.object({
    engine: z.enum(['device', 'endpoint']),
    url: z.string(),
    model: z.string(),
    language: z.string(),
  }),
  speakReplies: z.boolean(),
  /** Where a damaged store was moved, until the person has seen that. */
  damagedStore: z.string().nullable(),
  /** Regular expressions whose matches are kept out of whatever we export or inject. */
  redactPatterns: z.array(z.string()),
});
export type Settings = z.infer<typeof settingsSchema>;
