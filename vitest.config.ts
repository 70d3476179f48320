import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { LongFirst } from './test/support/long-first.ts';

/** These note secrets, which our modules then keep. So each of their files loads those anew. */
const NOTING = ['test/{agent,api,http,init,judge,mcp,model,secrets,server}/**/*.test.ts'];
/** It mocks a module, which holds for a whole process. */
const APART = ['test/campaign/trouble.test.ts'];
const WARM = 'test/support/warm/setup.ts';

export default defineConfig({
  test: {
    // Many tests wait for a child process or a timer.
    maxWorkers: availableParallelism() + 1,
    // Tests talk only to loopback, and each child process would take a twentieth of a second to read these.
    env: { NODE_EXTRA_CA_CERTS: '' },
    sequence: { sequencer: LongFirst },
    // Only a guard against hangs: no test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'apart', include: APART, setupFiles: [WARM] } },
      {
        extends: true,
        test: { name: 'fresh', include: NOTING, isolate: false, setupFiles: ['test/support/fresh-modules.ts', WARM] },
      },
      {
        extends: true,
        test: {
          name: 'together',
          include: ['test/**/*.test.ts'],
          exclude: [...NOTING, ...APART],
          isolate: false,
          setupFiles: [WARM],
        },
      },
    ],
  },
});
