import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);

/** Found by name, because the sources and their build sit at different depths. */
export const PACKAGE_ROOT: string = dirname(require.resolve('faultsieve/package.json'));
export const VERSION: string = (require('faultsieve/package.json') as { version: string }).version;
