import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadHooks } from '../../electron/agents/load-hooks.ts';
import { DESCRIPTORS } from '../../electron/agents/registry.ts';
import { TARGET_IDS } from '../../electron/api/model/agents.ts';
import { appFile } from '../../native/app-files.ts';

it.each(TARGET_IDS)('%s is registered under its id, with the hooks that a hook call loads', async (id) => {
  expect(DESCRIPTORS[id].id).toBe(id);
  expect(await loadHooks(id)).toBe(DESCRIPTORS[id].hooks);
});

it('bundles every agent’s hooks for a hook call, and no reader', () => {
  const bundle = readFileSync(appFile('dist', 'hook.cjs'), 'utf8');
  for (const id of TARGET_IDS) expect(bundle).toContain(`// electron/agents/${id}/hooks.ts`);
  expect(bundle.match(/^\/\/ electron\/agents\/[\w-]+\/(read\/|index).*/gm)).toBeNull();
});
