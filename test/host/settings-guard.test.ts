import { expect, test } from 'vitest';
import { setUp } from '../support/host.ts';

test('a broken redaction pattern is refused, and stored ones can be removed one at a time', async () => {
  const { call, core } = await setUp();
  await expect(call('updateSettings', { theme: 'dark', redactPatterns: ['fine', 'acme-('] })).rejects.toThrow(
    '“acme-(” is broken',
  );
  expect(core().settings).toMatchObject({ theme: 'system', redactPatterns: [] });

  core().updateSettings({ redactPatterns: ['(', '['] });
  await call('updateSettings', { redactPatterns: ['[', 'fine'] });
  await call('updateSettings', { redactPatterns: ['fine'] });
  expect(core().settings.redactPatterns).toEqual(['fine']);
});
