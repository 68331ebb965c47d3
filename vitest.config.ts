import { defineConfig } from 'vitest/config';
import { COMPILE_CACHE } from './test/support/cache.ts';

const isBench = Boolean(process.env.PICKLE_BENCH);

export default defineConfig({
  test: {
    include: [isBench ? 'test/bench/*.bench.ts' : 'test/**/*.test.ts'],
    globalSetup: 'test/support/before-run.ts',
    env: COMPILE_CACHE,
    // On two cores, the third works while another sits out one of the product's time-outs.
    maxWorkers: isBench ? 1 : 3,
    // Tests start real processes, often on a busy machine: a time-out only has to catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
