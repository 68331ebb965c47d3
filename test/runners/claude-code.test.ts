import { runnerContract } from '../pickles/contract/index.ts';

runnerContract('claude-code');
