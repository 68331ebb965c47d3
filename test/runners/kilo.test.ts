import { describe } from 'vitest';
import { runnerContract } from '../pickles/contract/index.ts';
import { ALL_RUNNERS } from './acp-support.ts';

describe.runIf(ALL_RUNNERS)('with every runner', () => runnerContract('kilo'));
