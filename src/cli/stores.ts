import { randomBytes } from 'node:crypto';
import { Store } from '../store/store.ts';
import { DEFAULT_DB } from './flags/output.ts';

export async function withStore<T>(
  path: string | undefined,
  options: { create: boolean },
  work: (store: Store) => T | Promise<T>,
): Promise<T> {
  const store = new Store(path || DEFAULT_DB, options);
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

/** Such as shop-20300131-142501-9c. The random end keeps apart campaigns that start in one second. */
export function generatedName(prefix: string): string {
  const stamp = new Date().toISOString().replace(/[-:]/g, '').replace('T', '-').slice(0, 15);
  return `${prefix.replace(/\W+/g, '_').slice(0, 40)}-${stamp}-${randomBytes(2).toString('hex')}`;
}
