import * as z from 'zod';
import { COMMAND_MODES, LINK_TARGETS, type LinkResult, type LinksState } from '../model/checkpoints.ts';
import { returning } from './table.ts';

export const checkpointMethods = {
  agentLinks: returning<LinksState>()(z.object({})),
  changeAgentLink: returning<LinkResult>()(
    z.object({
      agent: z.enum(LINK_TARGETS),
      project: z.string().min(1).nullable(),
      mode: z.enum(COMMAND_MODES).optional(),
      remove: z.boolean().optional(),
      dryRun: z.boolean().optional(),
    }),
  ),
  pauseHooks: returning<null>()(z.object({ paused: z.boolean() })),
};
export type CheckpointMethods = typeof checkpointMethods;
