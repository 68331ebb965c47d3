import { describe } from 'vitest';
import { ALL_RUNNERS, shortTest } from './acp-shared.ts';
import { openCodeFamilyTests } from './opencode-family.ts';

shortTest('opencode');

describe.runIf(ALL_RUNNERS)('at length', () => openCodeFamilyTests('opencode'));
