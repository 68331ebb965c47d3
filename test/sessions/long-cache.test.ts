import { expect, test } from 'vitest';
import { AGENTS } from '../../electron/agents/registry.ts';
import { agentHome } from '../support/agent-home.ts';
import { openCatalog } from './history.ts';
import { claudeFile } from './usage-history.ts';

test('Claude Code’s writes to the one-hour cache have their own price', async () => {
  const usage = { cache_creation_input_tokens: 3000, cache_creation: { ephemeral_1h_input_tokens: 2000 } };
  const [[path, text]] = Object.entries(
    claudeFile('one', '/work/shop', [['m1', '2026-03-02T10:00:00Z', 'claude-sonnet-4-5', 0, 0]]),
  );
  const log = text.replace(/"usage":\{[^}]*\}/g, `"usage":${JSON.stringify(usage)}`);
  const catalog = openCatalog(agentHome({ [path]: log }), [...AGENTS]);
  await catalog.catchUp();
  const { total } = await catalog.usage({ timeZone: 'UTC' });
  expect(total).toMatchObject({ cacheWrite: 3000, cost: expect.closeTo((1000 * 3.75 + 2000 * 6) / 1e6, 9) });
});
