import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { appFile } from '../../native/app-files.ts';
import { jsonl } from '../support/agent-home.ts';
import { createWorld } from '../support/world.ts';

test('doctor and the survey count the kinds of record that no reader understood', async () => {
  const world = await createWorld();
  const records = [
    { type: 'user', uuid: 'u', parentUuid: null, message: { content: 'Bake' } },
    { type: 'permission-mode' },
    { type: 'hologram' },
  ];
  for (const name of ['one', 'two']) world.write(`.claude/projects/-bakery/${name}.jsonl`, jsonl(records));

  expect((await world.json('doctor')).unknownKinds).toEqual({ 'claude-code': { hologram: 2 } });
  expect((await world.cli('doctor')).stdout).toContain('passes over:\n  claude-code  hologram  2');
  expect(String(execFileSync(process.execPath, [appFile('test', 'bench', 'survey.ts'), world.home]))).toBe(
    'claude-code: sessions 2, unreadable 0, damaged records 0, unknown kinds 1\n  hologram  2\n',
  );
});
