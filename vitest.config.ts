import { defineConfig } from 'vitest/config';
import { COMPILE_CACHE } from './test/support/cache.ts';

// Tests start real processes, often on a busy machine: a time-out only has to catch a hang.
const patience = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    globalSetup: 'test/support/before-run.ts',
    env: COMPILE_CACHE,
    projects: [
      {
        test: {
          ...patience,
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**'],
          maxWorkers: 2,
          sequence: { groupOrder: 0 },
        },
      },
      {
        test: {
          ...patience,
          name: 'e2e',
          include: [process.env.PICKLE_BENCH ? 'test/bench/*.bench.ts' : 'test/e2e/**/*.test.ts'],
          maxWorkers: 1,
          sequence: { groupOrder: 1 },
        },
      },
    ],
  },
});
