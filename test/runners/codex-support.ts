import { readFileSync, writeFileSync } from 'node:fs';
import { parse, stringify } from 'smol-toml';
import { expect } from 'vitest';
import type { Answer } from '../../electron/api/model/pickle.ts';
import { setUp } from '../support/host.ts';

/** A line for the scripted model: a command that asks to leave the sandbox. */
export const escalated = (cmd: string, more = {}) =>
  `TOOL exec_command ${JSON.stringify({ cmd, sandbox_permissions: 'require_escalated', justification: 'It needs the disk.', ...more })}`;

export async function setUpCodex(change: (settings) => unknown = () => undefined) {
  const host = await setUp({ agent: 'codex' });
  const file = `${host.world.home}/.codex/config.toml`;
  const settings = () => parse(readFileSync(file, 'utf8'));
  const configure = (edit: typeof change) => {
    const edited = settings();
    edit(edited);
    writeFileSync(file, stringify(edited));
  };
  configure(change);
  async function question(id = host.id) {
    await expect.poll(() => host.card(id).questions).toHaveLength(1);
    return host.card(id).questions[0];
  }
  return {
    ...host,
    settings,
    configure,
    question,
    answer: async (answer: Answer & { fromField?: string }, id = host.id) =>
      host.call('answer', { id, questionId: (await question(id)).id, ...answer }),
    rows: (id = host.id) => host.core().fleet.find(id).rows(),
    heard: () => JSON.stringify(host.model.requests.at(-1)),
  };
}
