import { expect } from 'vitest';
import { registrationsOf } from '../../../electron/agents/claude-code/folders.ts';
import { isAlive } from '../../../native/os/processes.ts';
import { setUp } from '../../support/host.ts';
import { gitIn } from '../../workspaces/work-tree.ts';

/** The real Claude Code, which starts with the first message. */
export async function setUpClaude({ idleMs }: { idleMs?: number } = {}) {
  const context = await setUp({ agent: 'claude-code', idleMs });
  const { call, card, id, model, world } = context;
  // It saves “always” choices at the top of the repository, which must not be one around the scratch home.
  gitIn(world.project, world.home)('init', '-q');
  return {
    ...context,
    settings: (settings: object) => world.write('.claude/settings.json', JSON.stringify(settings)),
    async question() {
      await expect.poll(() => card(id).questions).toHaveLength(1);
      const [question] = card(id).questions;
      const answer = (value: string | string[] | boolean | null, reason?: string) =>
        call('answer', { id, questionId: question.id, value, reason });
      return { ...question, answer };
    },
    lastRequest: () => JSON.stringify(model.requests.at(-1)!.messages),
    /** Kills the idle agent, which then gets no chance to write anything more. */
    async killAgent() {
      const { nativeId } = await call('summary', { id });
      const places = { home: world.home, platform: process.platform, env: world.env, projects: [] };
      for (const { pid } of registrationsOf(nativeId, places)) if (isAlive(pid)) process.kill(pid, 'SIGKILL');
      await context.restart();
    },
  };
}

export const tool = (name: string, input: object) => `TOOL ${name} ${JSON.stringify(input)}`;
