import { runnerContract } from '../pickles/contract/index.ts';

runnerContract('copilot');
