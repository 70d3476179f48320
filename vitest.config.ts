import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These note secrets or mock a module, which holds for a whole process. So each of their files gets its own. */
const APART = [
  'test/{agent,api,http,init,judge,mcp,model,secrets,server}/**/*.test.ts',
  'test/campaign/trouble.test.ts',
];

export default defineConfig({
  test: {
    // Many tests wait for a child process or a timer.
    maxWorkers: availableParallelism() + 1,
    // Tests talk only to loopback, and each child process would take a twentieth of a second to read these.
    env: { NODE_EXTRA_CA_CERTS: '' },
    setupFiles: ['test/support/warm/setup.ts'],
    // Only a guard against hangs: no test asserts on time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: 'apart', include: APART } },
      { extends: true, test: { name: 'together', include: ['test/**/*.test.ts'], exclude: APART, isolate: false } },
    ],
  },
});
