import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandLine } from '../../native/os/shell-words.ts';

test.each(['sh', 'bash'])('%s reads back any words as they were', async (shell) => {
  const word = fc.string({ unit: fc.constantFrom(...`a '"\\$\`!*?~#=;&|<>(){}[]\n\t-가`) });
  const words = await fc.sample(word, { seed: 1, numRuns: 500 });
  const printed = execFileSync(shell, ['-c', commandLine(['printf', '%s\\0', ...words], '/', 'linux')], {
    encoding: 'utf8',
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});

test('PowerShell gets literal paths and doubled quotes', () => {
  expect(commandLine(['pi', 'it’s $x'], "C:\\o'k [1]", 'win32')).toBe(
    "Set-Location -LiteralPath 'C:\\o''k [1]'; & 'pi' 'it’’s $x'",
  );
});
