import { describe } from 'vitest';
import { ALL_RUNNERS } from './acp-shared.ts';
import { openCodeFamilyTests, openCodeShortTest } from './opencode-family.ts';

describe.runIf(ALL_RUNNERS)('at length', () => {
  openCodeShortTest('kilo');
  openCodeFamilyTests('kilo');
});
