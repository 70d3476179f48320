import { afterAll } from 'vitest';
import { endRunners } from './pool.ts';

// So that no test depends on which file ran before its own.
afterAll(endRunners);
