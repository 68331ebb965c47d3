import { describe, expect, test } from 'vitest';
import { setUp } from '../support/host.ts';
import { ALL_RUNNERS, setUpWith } from './acp-shared.ts';
import { brokenRegistry, openCodeFamilyTests, openCodeShortTest } from './opencode-family.ts';

openCodeShortTest('opencode');

describe.runIf(ALL_RUNNERS)('at length', () => {
  openCodeFamilyTests('opencode');

  test.for([
    ['.config/opencode/tools/own.js', '', '@opencode-ai/plugin'],
    ['.opencode/opencode.jsonc', '{ "plugin": ["./own.js"] }', '@opencode-ai/plugin'],
    ['managed/opencode.json', '{ "plugin": ["company-plugin"] }', 'company-plugin'],
  ])('npm is still asked for what %s needs', async ([file, content, needed]) => {
    const { pickle, world, restart } = await setUp({ agent: 'opencode' });
    const asked = await brokenRegistry(world);
    world.env.OPENCODE_TEST_MANAGED_CONFIG_DIR = `${world.home}/managed`;
    world.write(file, content);
    await restart();
    await pickle.say('hello');
    expect(asked).toContain(needed);
  });

  test('with plugins turned off, commands get no npm settings of ours', async () => {
    const { pickle, model } = await setUpWith('opencode', { OPENCODE_PURE: '1' });
    await pickle.say('Look\nRUN env');
    expect(JSON.stringify(model.requests.at(-1))).not.toContain('npm_config_fetch_');
  });
});
