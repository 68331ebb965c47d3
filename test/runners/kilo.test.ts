import { describe, expect, test } from 'vitest';
import { ALL_RUNNERS, setUpAsking } from './acp-shared.ts';
import { openCodeFamilyTests, openCodeShortTest } from './opencode-family.ts';

describe.runIf(ALL_RUNNERS)('at length', () => {
  openCodeShortTest('kilo');
  openCodeFamilyTests('kilo');

  test('the questions of its question tool are put one after another', async () => {
    const { pickle, model, asked, answer } = await setUpAsking('kilo');
    const options = ['Red', 'Blue'].map((label) => ({ label, description: `Like ${label}` }));
    const questions = [
      { header: 'Door', question: 'Which door?', options },
      { header: 'Walls', question: 'Which walls?', options, multiple: true },
    ];
    await pickle.send(`paint\nTOOL question ${JSON.stringify({ questions })}`);
    expect(await asked()).toMatchObject({ kind: 'select', title: 'Which door?', options: ['Red', 'Blue'] });
    await answer({ value: 'Green' });
    expect(await asked()).toMatchObject({ title: 'Which walls?', multiple: true });
    await answer({ value: ['Red', 'Blue'] });
    expect(await pickle.wait()).toMatchObject({ status: 'completed' });
    expect(JSON.stringify(model.requests.at(-1)!.messages.at(-1))).toMatch(/Green.*Red, Blue/);
    expect((await pickle.show()).draft).toBe('');
  });
});
