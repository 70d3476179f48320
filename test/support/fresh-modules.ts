import { afterAll, vi } from 'vitest';

// Gives each test file its own copy of our modules, and so its own noted secrets, while packages stay loaded.
vi.resetModules();
afterAll(() => void vi.unstubAllEnvs());
